import { AgentError, faultOf } from '../../base/errors.js';
import type { LazyPart } from '../../base/lazy-part.js';
import { Listeners, sleep, until } from '../../base/waiting.js';
import { deliverApproval } from '../../features/approvers/outside-approvals.js';
import type { Draft, Ending } from '../../format/events.js';
import { decide, timeToNextDecision } from '../decide/decide.js';
import type { Action } from '../decide/moves.js';
import type { Conversation, Run } from '../fold/conversation.js';
import { activeRun, findRun, isDrivenBy, isReadyToGoOn } from '../fold/queries.js';
import { reduce } from '../fold/reduce.js';
import { passGate } from '../gate/gate.js';
import { callModel } from '../turn/call-model.js';
import { planRunner, prefetchDeclared, rulesAndReviews } from './lazy-parts.js';
import { navigate } from './navigate.js';
import type { RunContext, SessionRuntime } from './runtime.js';

type Performer = (context: RunContext, id: string, ending?: Ending) => Promise<unknown>;

/** Until the code is here the action only fetches it, and the loop then decides afresh. So does Retry, if that fails. */
function lazily<Name extends string>(
  part: LazyPart<Record<NoInfer<Name>, Performer>>,
  name: Name,
): Performer {
  return (context, id, ending) => part.loaded?.[name](context, id, ending) ?? part.load();
}

const performers: Record<Action['type'], Performer> = {
  model: callModel,
  plan: lazily(planRunner, 'acceptPlan'),
  script: lazily(planRunner, 'advanceScript'),
  screen: lazily(planRunner, 'checkBatch'),
  tool: passGate,
  workflow: lazily(rulesAndReviews, 'advanceWorkflow'),
  read: lazily(rulesAndReviews, 'answerReadMore'),
  deliver: deliverApproval,
  finish: lazily(rulesAndReviews, 'finishRun'),
  navigate,
};

/** The one loop: decide from state, act, append. It returns when this tab no longer drives the run. */
export async function driveRun(runtime: SessionRuntime, first: Run): Promise<void> {
  const { log, tab } = runtime;
  const { id, driver } = first;
  const drives = (state: Conversation): boolean =>
    tab.isPresent && tab.id === driver && activeRun(state)?.id === id && isDrivenBy(activeRun(state), driver);
  const driving = new AbortController();
  const shared = { isShared: true };
  /**
   * Stores what follows from a commit in the same append. The run's end is left to the loop, so that the owner
   * hears of it last. So is a failure here, which the loop meets again.
   */
  const withConsequences = (committed: Promise<boolean>): Promise<boolean> => {
    const follow = (state: Conversation): Draft[] =>
      drives(state) ? consequences(state, id, runtime).filter(({ type }) => type !== 'run-ended') : [];
    log.commit(follow, shared).catch(() => {});
    return committed;
  };
  const context: RunContext = {
    ...runtime,
    run: () => findRun(log.state, id) ?? first,
    signal: driving.signal,
    // A refusal must not return before the session closes, or the loop would ask again at once.
    confirmUser: async (signal) =>
      (await runtime.confirmUser(signal)) || sleep(Infinity, signal).then(() => false),
    isNewToPage: first.status === 'running' || first.calls.size > 0,
    commit: (event, holds = () => true) =>
      withConsequences(
        log.commit((state) => {
          const run = findRun(state, id) as Run;
          if (driving.signal.aborted || !drives(state) || !holds(run, state)) return [];
          return [typeof event === 'function' ? event(run) : event]
            .flat()
            .map((draft) => ({ ...draft, run: id }));
        }, shared),
      ),
    commitOutcome: (event) => withConsequences(log.commitFact(() => [{ ...event, run: id }], shared)),
  };
  const fail = async (cause: unknown): Promise<unknown> => {
    await tab.waitIfLeaving(driving.signal);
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

  prefetchDeclared(runtime);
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
      const decision = decide(run, runtime.settings(), log.now(), isAwaited(log.state, id));
      if (decision.record) {
        await log.commit((state) => (drives(state) ? consequences(state, id, runtime) : []));
        continue;
      }
      for (const action of decision.actions) {
        const key = `${action.type} ${action.id}`;
        const slotsTaken = [...underWay.values()].filter(({ type }) => type === action.type).length;
        const takesSlot = action.type === 'tool' || action.type === 'model';
        if (underWay.has(key) || (takesSlot && slotsTaken >= limits.concurrency)) continue;
        underWay.set(key, action);
        performers[action.type](context, action.id, action.ending)
          .catch(fail)
          .then(() => underWay.delete(key) && wake());
      }
      const timeoutMs = timeToNextDecision(run, limits, log.now());
      await until(() => isStale, wakes.subscribe, { timeoutMs });
    } catch (error) {
      await fail(error);
    }
  }
  driving.abort();
  for (const cleanup of cleanups) cleanup();
}

function isAwaited({ unfinished }: Conversation, id: string): boolean {
  return unfinished.some((run) => run.id !== id && isReadyToGoOn(run));
}

/** Every fact that follows from the state with nothing done in the world, for one append. */
function consequences(start: Conversation, id: string, { settings, log }: SessionRuntime): Draft[] {
  const drafts: Draft[] = [];
  const at = log.now();
  // Only this run is folded, so a long history costs nothing here.
  const runs = [findRun(start, id) as Run];
  let state = { ...start, runs, unfinished: runs };
  while (activeRun(state)) {
    const { record } = decide(state.runs[0] as Run, settings(), at, isAwaited(start, id));
    if (!record) break;
    const draft = { ...record, run: id };
    // Only a journal that we did not write can make a fact change nothing. It must not hang the page.
    if (JSON.stringify(draft) === JSON.stringify(drafts.at(-1)))
      throw new AgentError('damaged_record', 'The saved record of this request contradicts itself.');
    drafts.push(draft);
    if (draft.type === 'run-yielded') break;
    state = reduce(state, [{ ...draft, at }]);
  }
  return drafts;
}
