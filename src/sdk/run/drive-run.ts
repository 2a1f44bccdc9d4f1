import { faultOf } from '../errors.js';
import type { Conversation, Run } from '../state/conversation.js';
import type { Draft } from '../state/events.js';
import { type Action, decide, timeLeft } from '../state/next-action.js';
import { findRun, isBusy, isDrivenBy } from '../state/queries.js';
import { reduce } from '../state/reduce.js';
import { Listeners, until } from '../waiting.js';
import { acceptPlan } from './accept-plan.js';
import { callModel } from './call-model.js';
import { passGate } from './gate.js';
import { navigate } from './navigate.js';
import type { RunContext, SessionRuntime } from './runtime.js';

const performers: Record<Action['type'], (context: RunContext, id: string) => Promise<unknown>> = {
  model: callModel,
  plan: acceptPlan,
  tool: passGate,
  navigate,
};

/** The one loop: decide from state, act, append. It returns when this tab no longer drives the run. */
export async function driveRun(runtime: SessionRuntime, first: Run): Promise<void> {
  const { log, tab } = runtime;
  const { id, driver } = first;
  const drives = (state: Conversation): boolean =>
    tab.isPresent && tab.id === driver && isDrivenBy(findRun(state, id), driver);
  const driving = new AbortController();
  const context: RunContext = {
    ...runtime,
    run: () => findRun(log.state, id) ?? first,
    signal: driving.signal,
    isNewToPage: first.status === 'running',
    commit: (event, holds = () => true) =>
      log.commit((state) => {
        const run = findRun(state, id) as Run;
        if (driving.signal.aborted || !drives(state) || !holds(run, state)) return [];
        return [{ ...(typeof event === 'function' ? event(run) : event), run: id }];
      }),
  };
  const fail = (cause: unknown): Promise<unknown> => {
    const error = faultOf(cause);
    const ending = {
      type: 'run-ended',
      run: id,
      driver,
      status: 'failed',
      reason: error.code,
      error,
    } as const;
    return log.commitFact((state) => (!driving.signal.aborted && drives(state) ? [ending] : []));
  };

  const wakes = new Listeners<void>();
  let isStale = false;
  const wake = (): void => {
    isStale = true;
    if (!drives(log.state)) driving.abort();
    wakes.emit();
  };
  const cleanups = [log.changes.subscribe(wake), tab.changes.subscribe(wake), await tab.hold()];
  const underWay = new Map<string, Action>();

  while (!driving.signal.aborted && drives(log.state)) {
    isStale = false;
    const { limits } = runtime.settings();
    const run = context.run();
    try {
      const decision = decide(run, limits, Date.now());
      if (decision.record) {
        await log.commit((state) => (drives(state) ? consequences(state, id, runtime) : []));
        continue;
      }
      for (const action of decision.actions) {
        const key = `${action.type} ${action.id}`;
        const slotsTaken = [...underWay.values()].filter(({ type }) => type === 'tool').length;
        if (underWay.has(key) || (action.type === 'tool' && slotsTaken >= limits.concurrency)) continue;
        underWay.set(key, action);
        performers[action.type](context, action.id)
          .catch(fail)
          .then(() => underWay.delete(key) && wake());
      }
      const timeoutMs = isBusy(run) ? timeLeft(run, limits, Date.now()) : Infinity;
      await until(() => isStale, wakes.subscribe, { timeoutMs });
    } catch (error) {
      await fail(error);
    }
  }
  driving.abort();
  for (const cleanup of cleanups) cleanup();
}

/** Every fact that follows from the state with nothing done in the world, for one append. */
function consequences(start: Conversation, id: string, { settings }: SessionRuntime): Draft[] {
  const drafts: Draft[] = [];
  const at = Date.now();
  // Only this run is folded, so a long history costs nothing here.
  let state = { ...start, runs: [findRun(start, id) as Run] };
  while (drafts.at(-1)?.type !== 'run-ended') {
    const { record } = decide(state.runs[0] as Run, settings().limits, at);
    if (!record) break;
    drafts.push({ ...record, run: id });
    state = reduce(state, [{ ...record, run: id, at }]);
  }
  return drafts;
}
