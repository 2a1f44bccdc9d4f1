import type { RunDraft, ScriptStep } from '../../format/events.js';
import type { Call } from '../../kernel/fold/call.js';
import { isError } from '../../kernel/gate/findings.js';
import { pageIsReady } from '../../kernel/loop/page.js';
import type { RunContext } from '../../kernel/loop/runtime.js';
import type { Finding } from '../rules/rule.js';
import { taskOf } from '../sub-agents/sub-agent-prompts.js';
import { checkScript } from './check-script.js';
import { planMetrics } from './plan-metrics.js';
import { invalidPlan } from './plan-tools.js';
import { acceptedCalls, revisedBy } from './steps.js';

/** Of each severity. */
const maxFindings = 40;

/** Checks a `create_plan` or `revise_plan` call. A faulty plan goes back to the model with nothing run. */
export async function acceptPlan(context: RunContext, callId: string): Promise<void> {
  await pageIsReady(context);
  const run = context.run();
  const call = run.calls.get(callId) as Call;
  const subAgent = run.calls.get(call.madeIn);

  const startedAt = performance.now();
  const check = await checkScript(context, call);
  const durationMs = Math.round((performance.now() - startedAt) * 10) / 10;
  const errors = check.findings.filter(isError).slice(0, maxFindings);
  const warnings = check.findings.filter((finding) => !isError(finding)).slice(0, maxFindings);
  const steps = check.planned.map(({ step }) => step);

  const problems = errors.map(({ step, message }) => {
    const line = steps.find(({ id }) => id === step)?.line;
    return line ? `Line ${line}: ${message}` : message;
  });
  const { goal } = Object(call.args);
  const verdict: RunDraft =
    errors.length || check.source === undefined
      ? {
          type: 'call-closed',
          call: callId,
          status: 'failed',
          error: { code: 'invalid_plan', message: invalidPlan(call.tool, problems) },
        }
      : {
          type: 'script-accepted',
          call: callId,
          goal:
            (typeof goal === 'string' && goal.trim()) ||
            (revisedBy(run, call)?.accepted.goal ?? (subAgent ? taskOf(subAgent) : run.input).slice(0, 200)),
          script: { ...surroundings(context), source: check.source },
          steps: withCautions(steps, warnings),
        };
  const measures = { findings: [...errors, ...warnings], steps: steps.length, durationMs };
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

/** Recorded, so that a script runs the same on any later page. A run keeps those of its first script. */
function surroundings({ run, settings }: RunContext): {
  timeZone: string;
  locale: string;
  partTokens: number;
} {
  const first = acceptedCalls(run()).find(({ accepted }) => accepted.script)?.accepted.script;
  const { timeZone, locale } =
    first ?? new Intl.DateTimeFormat(undefined, { timeZone: settings().timeZone }).resolvedOptions();
  return { timeZone, locale, partTokens: Math.ceil(Math.min(settings().historyTokens / 2, 1e6)) };
}

/** A warning that names no step is shown on the first. */
function withCautions(steps: ScriptStep[], warnings: Finding[]): ScriptStep[] {
  const homeOf = ({ step }: Finding): ScriptStep | undefined =>
    steps.find(({ id }) => id === step) ?? steps[0];
  return steps.map((step) => {
    const cautions = warnings.filter((warning) => homeOf(warning) === step).map(({ message }) => message);
    return cautions.length ? { ...step, cautions } : step;
  });
}
