import { isObject } from '../json.js';
import type { CheckedStep } from '../plan/schema.js';
import { isError } from '../policy/findings.js';
import type { Finding } from '../policy/rule.js';
import { invalidPlan } from '../prompts/plan-tools.js';
import { taskOf } from '../prompts/sub-agent-prompts.js';
import type { Call, Thread } from '../state/conversation.js';
import type { RunDraft } from '../state/events.js';
import { revisedBy } from '../state/queries.js';
import { checkPlan } from './check-plan.js';
import { pageIsReady } from './page.js';
import { planMetrics } from './plan-metrics.js';
import type { RunContext } from './runtime.js';

/** Of each severity. A long `forEach` can have a finding for every item. */
const maxFindings = 40;

/** Checks a `create_plan` or `revise_plan` call. A faulty plan goes back to the model with nothing run. */
export async function acceptPlan(context: RunContext, callId: string): Promise<void> {
  await pageIsReady(context);
  const run = context.run();
  const call = run.calls.get(callId) as Call;
  const thread = run.threads.get(call.thread) as Thread;
  const subAgent = run.calls.get(call.madeIn ?? '');

  const startedAt = performance.now();
  const check = await checkPlan(context, call, thread);
  const durationMs = Math.round((performance.now() - startedAt) * 10) / 10;
  const errors = check.findings.filter(isError).slice(0, maxFindings);
  const warnings = check.findings.filter((finding) => !isError(finding)).slice(0, maxFindings);

  const problems = errors.map(({ step, message }) => (step ? `Step ${step}: ${message}` : message));
  const verdict: RunDraft = errors.length
    ? {
        type: 'call-closed',
        call: callId,
        status: 'failed',
        error: { code: 'invalid_plan', message: invalidPlan(call.tool, problems) },
      }
    : {
        type: 'plan-accepted',
        call: callId,
        goal:
          check.goal ??
          revisedBy(call, thread)?.goal ??
          (subAgent ? taskOf(subAgent) : run.input).slice(0, 200),
        steps: withCautions(
          check.plan.map(({ step }) => step),
          warnings,
        ),
      };
  const written = isObject(call.args) && call.args.steps;
  const steps = Array.isArray(written) ? written.length : check.plan.length;
  const measures = { findings: [...errors, ...warnings], steps, durationMs };
  const mended = !!check.mended;
  if (!(await context.commit([{ type: 'plan-checked', call: callId, mended, ...measures }, verdict]))) return;

  context.emit('plan-check', {
    sessionId: context.log.id,
    runId: run.id,
    outcome: errors.length ? 'rejected' : mended ? 'mended' : 'passed',
    ...structuredClone(measures),
    ...planMetrics(context.log.state, callId),
  });
}

/** A warning that names no step is shown on the first. */
function withCautions(steps: CheckedStep[], warnings: Finding[]): CheckedStep[] {
  const homeOf = ({ step }: Finding): CheckedStep | undefined =>
    steps.find(({ id }) => id === step) ?? steps[0];
  return steps.map((step) => {
    const cautions = warnings.filter((warning) => homeOf(warning) === step).map(({ message }) => message);
    return cautions.length ? { ...step, cautions } : step;
  });
}
