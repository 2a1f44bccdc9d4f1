import type { AgentEvents } from '../../api/agent.js';
import type { RunDraft, ScriptStep } from '../../format/events.js';
import type { Call } from '../../kernel/fold/call.js';
import { allCalls } from '../../kernel/fold/queries.js';
import { isError } from '../../kernel/gate/findings.js';
import { pageIsReady } from '../../kernel/loop/page.js';
import type { RunContext } from '../../kernel/loop/runtime.js';
import type { Finding } from '../rules/rule.js';
import { taskOf } from '../sub-agents/queries.js';
import { checkScript } from './check-script.js';
import { countPlanChecks } from './count-plan-checks.js';
import { invalidPlan } from './plan-tools.js';
import { acceptedCalls, revisedBy } from './steps.js';

/** How many errors, and how many warnings, are recorded. */
const maxFindings = 40;

/** Checks a `create_plan` or `revise_plan` call. An invalid plan goes back to the model with nothing run. */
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
          script: { ...scriptSettings(context), source: check.source },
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
    ...planMetrics(context, callId),
  });
}

/** Stored with a script, so that it runs the same on any later page. A run keeps its first time zone and locale. */
function scriptSettings({ run, settings }: RunContext) {
  const first = acceptedCalls(run()).find(({ accepted }) => accepted.script)?.accepted.script;
  const { timeZone, locale } =
    first ?? new Intl.DateTimeFormat(undefined, { timeZone: settings().timeZone }).resolvedOptions();
  return { timeZone, locale, partTokens: Math.ceil(Math.min(settings().historyTokens / 2, 1e6)) };
}

/** Puts each warning on its step, or on the first if it names none. */
function withCautions(steps: ScriptStep[], warnings: Finding[]): ScriptStep[] {
  const homeOf = ({ step }: Finding): ScriptStep | undefined =>
    steps.find(({ id }) => id === step) ?? steps[0];
  return steps.map((step) => {
    const cautions = warnings.filter((warning) => homeOf(warning) === step).map(({ message }) => message);
    return cautions.length ? { ...step, cautions } : step;
  });
}

/** The session's totals, and how many rejected plans came straight before the call `latest`. */
function planMetrics(
  { log }: RunContext,
  latest: string,
): Pick<AgentEvents['plan-check'], 'repairs' | 'totals'> {
  const { checks, drafts, passed, repaired, repairs, failureCodes } = countPlanChecks(
    allCalls(log.state),
    latest,
  );
  const repairRate = drafts > passed ? repaired / (drafts - passed) : undefined;
  return {
    repairs,
    totals: { checks, passRate: passed / drafts, repairRate, failureCodes: Object.fromEntries(failureCodes) },
  };
}
