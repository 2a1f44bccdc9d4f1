import { AgentError, faultOf } from '../../base/errors.js';
import { Listeners, sleep, until } from '../../base/waiting.js';
import { deliverApproval } from '../../features/approvers/outside-approvals.js';
import { kindOf } from '../../features/index.js';
import { replaceCards } from '../../features/waiting-cards/waiting-cards.js';
import type { Draft } from '../../format/events.js';
import { decide, timeToNextDecision } from '../decide/decide.js';
import type { Action } from '../decide/schedule.js';
import type { Call } from '../fold/call.js';
import type { Conversation, Run } from '../fold/conversation.js';
import { activeRun, findRun, isDrivenBy, isReadyToResume, mayOvertake } from '../fold/queries.js';
import { reduce } from '../fold/reduce.js';
import { passGate } from '../gate/gate.js';
import { callModel } from '../turn/call-model.js';
import { prefetchDeclared, reviews } from './lazy-parts.js';
import { navigate } from './navigate.js';
import type { RunContext, SessionRuntime } from './runtime.js';

/**
 * The one loop: decide from the state, start the effects, and wait until one of them appends an event.
 * It returns when this tab no longer drives the run.
 */
export async function driveRun(runtime: SessionRuntime, first: Run): Promise<void> {
  const { log, tab, settings } = runtime;
  const { id, driver } = first;
  const driving = new AbortController();
  const drives = (state: Conversation): boolean => {
    const run = activeRun(state);
    return tab.isPresent && tab.id === driver && run?.id === id && isDrivenBy(run, driver);
  };
  const context = runContext(runtime, first, drives, driving.signal);
  const failRun = async (cause: unknown): Promise<unknown> => {
    // A page that is closing cuts off its requests, and that must not fail the run.
    await tab.waitIfLeaving(driving.signal);
    const error = faultOf(cause);
    const ended: Draft = { type: 'run-ended', run: id, driver, status: 'failed', reason: error.code, error };
    return log.commitFact((state) => (!driving.signal.aborted && drives(state) ? [ended] : []));
  };

  const wakes = new Listeners<void>();
  let hasChanged = false;
  const wake = (): void => {
    hasChanged = true;
    if (!drives(log.state)) driving.abort();
    wakes.emit();
  };
  const underWay = new Map<string, Action>();
  const start = (action: Action): void => {
    const key = `${action.type} ${action.id} ${action.step}`;
    const takesSlot = action.type === 'tool' || action.type === 'model';
    const slotsTaken = [...underWay.values()].filter(({ type }) => type === action.type).length;
    if (underWay.has(key) || (takesSlot && slotsTaken >= settings().limits.concurrency)) return;
    underWay.set(key, action);
    perform(context, action)
      .catch(failRun)
      .then(() => underWay.delete(key) && wake());
  };

  prefetchDeclared(runtime);
  const onReconnect = (): unknown =>
    log.commitFact((state) => (drives(state) ? [{ type: 'run-reconnected', run: id }] : []));
  const cleanups = [
    log.changes.subscribe(wake),
    tab.changes.subscribe(wake),
    log.retries.reconnects.subscribe(onReconnect),
    await tab.hold(),
  ];
  while (!driving.signal.aborted && drives(log.state)) {
    hasChanged = false;
    const run = context.run();
    try {
      const decision = decide(run, settings(), log.now(), othersWait(log.state, id));
      const replacing = (state: Conversation): Draft[] => replaceCards(state, id, runtime.tools);
      if (replacing(log.state).length) {
        await log.commit((state) => (drives(state) ? replacing(state) : []));
      } else if (decision.record) {
        await log.commit((state) => (drives(state) ? consequences(state, id, runtime) : []));
      } else {
        for (const action of decision.actions) start(action);
        const timeoutMs = timeToNextDecision(run, settings().limits, log.now());
        await until(() => hasChanged, wakes.subscribe, { timeoutMs });
      }
    } catch (error) {
      await failRun(error);
    }
  }
  driving.abort();
  for (const cleanup of cleanups) cleanup();
}

/** Carries out an effect, which commits what came of it. */
function perform(context: RunContext, action: Action): Promise<unknown> {
  const { type, id } = action;
  if (type === 'model') return callModel(context, id);
  if (type === 'tool') return passGate(context, id);
  if (type === 'deliver') return deliverApproval(context, id);
  if (type === 'navigate') return navigate(context);
  const part = type === 'review' ? reviews : kindOf(context.run().calls.get(id) as Call).perform;
  if (!part) throw new AgentError('internal_error', `The kind of the call ${id} has no perform.`);
  // Until its code is here the action only fetches it, since the state may change meanwhile. The loop then decides afresh.
  return part.loaded?.perform(context, action) ?? part.load();
}

function runContext(
  runtime: SessionRuntime,
  first: Run,
  drives: (state: Conversation) => boolean,
  signal: AbortSignal,
): RunContext {
  const { log } = runtime;
  const { id } = first;
  const shared = { isShared: true };
  /**
   * Stores the events that follow from a commit in the same append. The run's end is left to the loop, so that the
   * site owner is told of it last. So is a failure here, which the loop will meet again.
   */
  const withConsequences = (committed: Promise<boolean>): Promise<boolean> => {
    const follow = (state: Conversation): Draft[] =>
      drives(state) ? consequences(state, id, runtime).filter(({ type }) => type !== 'run-ended') : [];
    log.commit(follow, shared).catch(() => {});
    return committed;
  };
  return {
    ...runtime,
    run: () => findRun(log.state, id) ?? first,
    signal,
    // A refusal must not return before the session closes, or the loop would ask again at once.
    confirmUser: async (waiting) =>
      (await runtime.confirmUser(waiting)) || sleep(Infinity, waiting).then(() => false),
    isNewToPage: first.status === 'running' || first.calls.size > 0,
    commit(events, holds = () => true) {
      const drafts = (state: Conversation): Draft[] => {
        const run = findRun(state, id) as Run;
        if (signal.aborted || !drives(state) || !holds(run, state)) return [];
        return [typeof events === 'function' ? events(run) : events]
          .flat()
          .map((draft) => ({ ...draft, run: id }));
      };
      return withConsequences(log.commit(drafts, shared));
    },
    commitOutcome: (event) => withConsequences(log.commitFact(() => [{ ...event, run: id }], shared)),
  };
}

function othersWait({ unfinished }: Conversation, id: string): boolean {
  return unfinished.some((run) => run.id !== id && (isReadyToResume(run) || mayOvertake(run)));
}

/** Every event that follows from the state alone, with no effect in between. They go in one append. */
function consequences(start: Conversation, id: string, { settings, log }: SessionRuntime): Draft[] {
  const drafts: Draft[] = [];
  const at = log.now();
  // Only this run is folded, so a long history costs nothing here.
  const runs = [findRun(start, id) as Run];
  let state = { ...start, runs, unfinished: runs };
  while (activeRun(state)) {
    const { record } = decide(state.runs[0] as Run, settings(), at, othersWait(start, id));
    if (!record) break;
    const draft = { ...record, run: id };
    // Only a journal that we did not write can make an event change nothing. It must not hang the page.
    if (JSON.stringify(draft) === JSON.stringify(drafts.at(-1)))
      throw new AgentError('damaged_record', 'The saved record of this request contradicts itself.');
    drafts.push(draft);
    if (draft.type === 'run-yielded') break;
    state = reduce(state, [{ ...draft, at }]);
  }
  return drafts;
}
