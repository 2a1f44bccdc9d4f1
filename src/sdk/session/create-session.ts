import type { Session } from '../api/agent.js';
import { attachmentFault, readAttachments } from '../api/attachments.js';
import type { Answer, RunResult, SessionState } from '../api/session-state.js';
import { AgentError, type Fault } from '../base/errors.js';
import { LazyPart } from '../base/lazy-part.js';
import { Listeners, until } from '../base/waiting.js';
import { callForAnotherAgent } from '../features/external-calls/call-for-another-agent.js';
import type { Draft, EventOf } from '../format/events.js';
import type { SessionLog } from '../journal/session-log.js';
import { type Conversation, emptyConversation, noUsage, type Run } from '../kernel/fold/conversation.js';
import { activeRun, findRun, hasNoModel, isDrivenBy, isUnfinished } from '../kernel/fold/queries.js';
import { attendSession } from '../kernel/loop/attend-session.js';
import { currentPage } from '../kernel/loop/page.js';
import type { AgentRuntime, SessionRuntime } from '../kernel/loop/runtime.js';
import { captureContext } from '../kernel/turn/page-context.js';
import { ownCopy } from '../kernel/view/own-copy.js';
import { pendingOf } from '../kernel/view/pending.js';
import { resultOf, titleOf, viewRuns } from '../kernel/view/view.js';
import { LiveReply } from '../presence/live-reply.js';
import { isOfThisProfile } from '../presence/tab.js';
import { syncTabs } from '../presence/watch-run.js';
import { emitRunEvents } from './emit-run-events.js';
import { ratingEvents, readComment, reportEvents } from './feedback.js';
import * as actions from './user-actions.js';

type Replacing = Pick<EventOf<'message'>, 'replaces' | 'repeatsWrites' | 'context'>;

export const taskCode = new LazyPart('saved tasks', () => import('./saved-tasks.js'));

/** `resume` repeats a model call only if the model has been silent for this long. */
const silenceMs = 3000;

const corrections = new LazyPart('corrections', () => import('../features/corrections/check-answer.js'));

/** Makes the public `Session` of a log that has been read, and carries on its unfinished runs until `closed` aborts. */
export function createSession(
  agent: AgentRuntime,
  log: SessionLog,
  closed: AbortSignal,
  unsavedNotice?: Fault,
): Session {
  const { tab } = agent;
  const live = new LiveReply(tab, log.id);
  const runtime: SessionRuntime = { ...agent, log, live };
  const listeners = new Listeners<SessionState>();
  const readState = stateReader(runtime, unsavedNotice);
  let state = readState();
  let changedAt = performance.now();
  const publish = (): void => {
    changedAt = performance.now();
    state = readState();
    listeners.emit(state);
  };

  // Node warns when an abort signal has over ten listeners, so all callers that await a run share one.
  const changesOrClosing = new Listeners<void>();
  const cleanups = [
    () => changesOrClosing.emit(),
    log.changes.subscribe(publish),
    live.changes.subscribe(publish),
    log.changes.subscribe(() => changesOrClosing.emit()),
    emitRunEvents(runtime),
    syncTabs(runtime),
  ];
  closed.addEventListener('abort', () => {
    for (const cleanup of cleanups) cleanup();
  });
  attendSession(runtime, closed);

  /** An action with no events to append meets no conflict, so it must first read what other tabs have done. */
  const catchUp = (): Promise<void> => log.refresh().catch(() => {});

  async function resultWhenEnded(id: string): Promise<RunResult> {
    const ended = (): RunResult | undefined => {
      const run = findRun(log.state, id);
      return run && !isUnfinished(run) ? resultOf(run) : undefined;
    };
    await until(() => closed.aborted || log.deleted || !!ended(), changesOrClosing.subscribe);
    return ended() ?? unrecorded(id, 'stopped', log.deleted ? sessionDeleted : agentClosed);
  }

  function messageRun(id: string): Run {
    const run = findRun(log.state, id);
    if (run && hasNoModel(run))
      throw new AgentError(
        'no_such_run',
        `Run ${id} is ${run.undo ? 'an undo' : run.savedTask ? 'a task' : "another agent's call"}, not a message.`,
      );
    if (run && !run.isReplaced) return run;
    throw new AgentError(
      'no_such_run',
      `This session has no run ${JSON.stringify(id)}. Use an id from state.runs.`,
    );
  }

  async function send(
    text: string,
    files: unknown,
    runId?: string,
    replacing?: Replacing,
  ): Promise<RunResult> {
    const attachments = readAttachments(files);
    if (typeof text !== 'string' || !(text.trim() || attachments.length))
      throw new AgentError('empty_message', 'A message needs some text or an attachment.');
    const run = actions.chosenId(runId);
    if (closed.aborted) return unrecorded(run, 'stopped', log.deleted ? sessionDeleted : agentClosed);
    const excess = text.length > actions.maxMessageCharacters ? messageTooLong : attachmentFault(attachments);
    if (excess) return unrecorded(run, 'failed', excess);
    const context = replacing?.context ?? captureContext(runtime, run, closed);
    const message = {
      ...replacing,
      run,
      text,
      driver: tab.id,
      context,
      ...(attachments.length && { attachments }),
    };
    // If the text answers an open question, the run to await is the one that asked.
    let awaited = run;
    await log.commitFact((state) => {
      const events = actions.sendEvents(state, { ...message, page: currentPage(agent.tools) }, agent, !runId);
      awaited = events[0]?.type === 'answered' ? events[0].run : run;
      return events;
    });
    return resultWhenEnded(awaited);
  }

  async function carryOn(eventsFor: typeof actions.resumeEvents): Promise<RunResult | undefined> {
    await catchUp();
    const run = actions.currentRun(log.state);
    const carriesOn = run && (isUnfinished(run) || eventsFor(log.state, tab.id).length > 0);
    await log.commit((state) => eventsFor(state, tab.id)).catch(() => {});
    return carriesOn ? resultWhenEnded(run.id) : undefined;
  }

  /** For what the visitor is told has arrived. Unlike a fact, it is never merely held in memory. */
  async function store(eventsFor: Parameters<SessionLog['commit']>[0]): Promise<void> {
    await log.commit(eventsFor);
    if (log.deleted) throw new AgentError(sessionDeleted.code, sessionDeleted.message);
  }

  async function respond(id: string, answer: Answer): Promise<boolean> {
    await catchUp();
    // A wrong answer is the caller's mistake, and must not pass for a fault of storage.
    if (!actions.answerEvents(log.state, id, answer, agent).length) return false;
    const checked =
      typeof answer === 'object' && answer.args !== undefined
        ? await (await corrections.load()).checkCorrections(runtime, closed, id, answer)
        : undefined;
    if (checked === false) return false;
    return log.commit((state) => actions.answerEvents(state, id, answer, agent, checked)).catch(() => false);
  }

  return {
    id: log.id,
    get state() {
      return state;
    },
    subscribe: listeners.subscribe,
    send: (text, options) => send(text, options?.attachments, options?.runId),
    async edit(runId, text, options) {
      const { attachments } = messageRun(runId);
      return send(text, options?.attachments ?? attachments, options?.runId, { replaces: runId });
    },
    async regenerate(runId, { repeatWrites } = {}) {
      const { input, attachments, context } = messageRun(runId);
      return send(input, attachments, undefined, {
        replaces: runId,
        context,
        repeatsWrites: repeatWrites || undefined,
      });
    },
    callTool: (name, args, options) =>
      callForAnotherAgent(runtime, resultWhenEnded, { name, args, signal: options?.signal, closed }),
    async toTask(runId) {
      const [{ taskOfRun }] = await Promise.all([taskCode.load(), agent.tools.ready()]);
      return taskOfRun(log.state, messageRun(runId), agent);
    },
    async runTask(task, options) {
      const run = actions.chosenId();
      const { start } = await taskCode.load();
      if (!closed.aborted) await start(runtime, run, task, options);
      return resultWhenEnded(run);
    },
    async undo(runId, itemId) {
      await catchUp();
      const run = actions.chosenId();
      const message = { run, text: '', driver: tab.id, page: currentPage(agent.tools) };
      const hasBegun = await log.commit((state) => {
        const calls = actions.undoableCalls(state, runId, itemId);
        return calls.length
          ? actions.sendEvents(state, { ...message, undo: { run: runId, calls } }, agent, false)
          : [];
      });
      if (hasBegun) return resultWhenEnded(run);
      throw new AgentError('nothing_to_undo', 'Only an item of a receipt that has canUndo can be undone.');
    },
    async rate(runId, rating, given) {
      const { input, text } = messageRun(runId);
      const comment = readComment(given);
      const events = ratingEvents(runId, rating, comment);
      await (comment ? store(() => events) : log.commitFact(() => events));
      const opinion = { ...(rating && { rating }), ...(comment && { comment }) };
      agent.emit('feedback', { sessionId: log.id, runId, ...opinion, input, text });
    },
    async report(given) {
      const comment = readComment(given);
      await store((state) => reportEvents(state, comment));
      agent.emit('report', { sessionId: log.id, ...(comment && { comment }) });
    },
    async stop({ runId } = {}) {
      const events = (state: Conversation): Draft[] =>
        runId === undefined
          ? actions.stopEvents(state, live.current, agent)
          : actions.stopRunEvents(state, runId, agent);
      // A read would queue behind a slow append, which may be the start of a write.
      if (!events(log.state).length) await catchUp();
      await log.commitFact(events);
    },
    resume() {
      if (performance.now() - changedAt >= silenceMs)
        log.commit((state) => actions.askAgainEvents(state, log.now())).catch(() => {});
      return carryOn(actions.resumeEvents);
    },
    continue: () => carryOn(actions.continueEvents),
    respond,
    checkAnswer: async (id, answer) => (await corrections.load()).checkAnswer(runtime, closed, id, answer),
    approve: (id) => respond(id, 'approve'),
    deny: (id, reason) => respond(id, { choice: 'deny', reason }),
    async rename(title) {
      const events = actions.renameEvents(title);
      await log.commitFact(() => events);
    },
    export: async () => ({ type: 'agent-chat-session', records: await log.records() }),
  };
}

/** Gives a function that makes the public state, from the journal's fold, the streaming reply and any storage fault. */
function stateReader({ log, live, tab }: SessionRuntime, unsavedNotice?: Fault): () => SessionState {
  let viewed = emptyConversation;
  let view: Omit<SessionState, 'id'> | undefined;
  return () => {
    const { state } = log;
    if (!view || state !== viewed) {
      const runs = viewRuns(state, viewed, view?.runs ?? []);
      view = {
        title: titleOf(state),
        runs,
        currentRunId: actions.currentRun(state)?.id,
        pending: pendingOf(state),
        ...(state.reports.length && { reports: ownCopy(state.reports) }),
      };
      viewed = state;
    }
    const run = live.current && findRun(state, live.current.runId);
    const isAsking = run && isDrivenBy(run, run.driver) && run.threads.get(run.id)?.asking !== undefined;
    if (!isAsking) live.current = undefined;

    const message = `${state.damagedRecords} saved record(s) could not be read.`;
    const damage = state.damagedRecords ? { code: 'damaged_record', message } : undefined;
    const notice = log.deleted ? sessionDeleted : (log.fault ?? unsavedNotice ?? damage);
    return {
      id: log.id,
      ...view,
      ...(live.current && { streaming: live.current }),
      ...(log.isOnServer && { synced: true }),
      ...(log.isOnServer && isOnAnotherDevice(activeRun(state), tab.id) && { drivenElsewhere: true }),
      ...(notice && { notice }),
    };
  };
}

const isOnAnotherDevice = (run: Run | undefined, ownTab: string): boolean =>
  !!run && !run.pause && run.driver !== ownTab && !isOfThisProfile(run.driver);

const sessionDeleted: Fault = { code: 'session_deleted', message: 'This conversation was deleted.' };
const agentClosed: Fault = { code: 'agent_closed', message: 'The agent was closed.' };
const messageTooLong: Fault = {
  code: 'message_too_long',
  message: `A message may have at most ${actions.maxMessageCharacters} characters.`,
};

/** The result of a run whose ending is not in the journal. */
export function unrecorded(id: string, status: RunResult['status'], error: Fault): RunResult {
  return { id, status, text: '', reason: error.code, error, usage: { ...noUsage } };
}
