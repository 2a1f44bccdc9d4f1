import type { RunState, SessionState, StepState } from '../../sdk/index.js';
import type { Strings } from '../locales/english.js';
import { isForVisitor, waitsOutside } from '../session/activity.js';
import { callsOf, innerCalls, listsCalls, numberedSteps, type Work } from './plan-steps.js';

/** The run that the progress line is about: one that needs the visitor, or else the one that is under way. */
export function activeRun(state?: SessionState): RunState | undefined {
  if (!state) return undefined;
  const { runs, pending } = state;
  const asking = pending.find(isForVisitor)?.runId;
  const waiting = runs.filter(({ status }) => status === 'waiting');
  return (
    runs.find(({ id }) => id === asking) ??
    runs.find(({ status }) => status === 'running') ??
    waiting.find((run) => !waitsOutside(run, pending)) ??
    waiting.at(-1)
  );
}

/** What is happening now, in one short line. Nothing while no run is under way. */
export function progressLine(state: SessionState | undefined, strings: Strings): string | undefined {
  const run = activeRun(state);
  if (!state || !run) return undefined;
  const { activity } = strings;
  const steps = numberedSteps(run.parts.findLast((part) => part.kind === 'plan')?.plan);
  const within = (chosen: readonly StepState[], words: string) =>
    chosen.length
      ? activity.step(
          chosen.map((step) => steps.indexOf(step) + 1),
          steps.length,
          words,
        )
      : words;
  const own = state.pending.filter(({ runId }) => runId === run.id);
  const wait = own.find(isForVisitor) ?? (waitsOutside(run, own) ? own[0] : undefined);
  if (wait) {
    const first = steps.filter(({ status }) => status === 'waiting').slice(0, 1);
    return within(wait.kind === 'plan-review' ? [] : first, activity.waiting[wait.kind]);
  }
  if (run.retry) return run.retry.at === undefined ? activity.offline : activity.retrying;

  const running = steps.filter(({ status }) => status === 'running');
  const calls = run.parts.flatMap((part) =>
    part.kind === 'call' && part.call.status === 'running' ? part.call : [],
  );
  const titles = [...new Set([...running, ...calls].map((work) => describe(work, strings)))];
  if (titles.length) return within(running, activity.together(titles));

  const streaming = state.streaming?.runId === run.id ? state.streaming : undefined;
  if (streaming?.plan) return steps.length ? activity.revising : activity.planning;
  if (run.checking) return activity.checking;
  if (streaming?.text) return activity.answering;
  // Between two steps the line names the next, so that it does not flicker. Steps that were passed over do not count.
  const reached = steps.findLastIndex(({ startedAt }) => startedAt !== undefined);
  const next = steps.find(({ status }, index) => status === 'pending' && index >= reached);
  if (next) return within([next], describe(next, strings));
  return run.parts.some(({ kind }) => kind === 'plan' || kind === 'call')
    ? activity.reviewing
    : strings.working;
}

/** A step's title with how far its loop has come or, for a child thread, with what that is calling. */
function describe(work: Work, strings: Strings): string {
  const { title } = work;
  const calls = callsOf(work);
  if (listsCalls(work) && calls.length) {
    const done = calls.filter(({ status }) => status === 'succeeded').length;
    return strings.activity.items(title, done, calls.length);
  }
  if (calls[0]?.progress) return strings.activity.nested(title, calls[0].progress);
  const inner = calls.flatMap(innerCalls).find(({ status }) => status === 'running');
  return inner ? strings.activity.nested(title, describe(inner, strings)) : title;
}
