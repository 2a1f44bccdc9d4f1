import type { Session } from '../api/agent.js';
import { attachmentFault, readAttachments } from '../api/attachments.js';
import type { Answer, RunResult, SessionState } from '../api/session-state.js';
import { AgentError, type Fault } from '../base/errors.js';
import { Listeners, until } from '../base/waiting.js';
import { callForAnotherAgent } from '../features/external-calls/call-for-another-agent.js';
import type { EventOf } from '../format/events.js';
import type { SessionLog } from '../journal/session-log.js';
import type { Run } from '../kernel/fold/conversation.js';
import { findRun, isUnfinished } from '../kernel/fold/queries.js';
import { noUsage } from '../kernel/fold/usage.js';
import { attendSession } from '../kernel/loop/attend-session.js';
import { currentPage } from '../kernel/loop/page.js';
import type { AgentRuntime, SessionRuntime } from '../kernel/loop/runtime.js';
import { captureContext } from '../kernel/turn/page-context.js';
import { resultOf } from '../kernel/view/view.js';
import { LiveReply } from '../presence/live-reply.js';
import { syncTabs } from '../presence/sync-tabs.js';
import { announceRuns } from './emit-run-events.js';
import { sessionDeleted, stateOf } from './state-of.js';
import {
  answerEvents,
  askAgainEvents,
  chosenId,
  continueEvents,
  currentRun,
  maxMessageCharacters,
  renameEvents,
  resumeEvents,
  sendEvents,
  stopEvents,
  stopRunEvents,
} from './user-actions.js';

type Replacing = Pick<EventOf<'message'>, 'replaces' | 'repeatsWrites' | 'context'>;

/** A model that has been silent for less than this is waited for by `resume`, and not asked again. */
const silenceMs = 3000;

/** Brings a session to life over a log that has been read. It lives until `closed` aborts or it is deleted. */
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
  let state = stateOf(runtime, unsavedNotice);
  let changedAt = performance.now();
  const publish = (): void => {
    changedAt = performance.now();
    state = stateOf(runtime, unsavedNotice);
    listeners.emit(state);
  };

  // Node warns when an abort signal has over ten listeners, so those who wait for a run share one.
  const changesOrClosing = new Listeners<void>();
  const cleanups = [
    () => changesOrClosing.emit(),
    log.changes.subscribe(publish),
    live.changes.subscribe(publish),
    log.changes.subscribe(() => changesOrClosing.emit()),
    announceRuns(runtime),
    syncTabs(runtime),
  ];
  closed.addEventListener('abort', () => {
    for (const cleanup of cleanups) cleanup();
  });
  attendSession(runtime, closed);

  /** Before deciding that there is nothing to do, look at what other tabs have done. */
  const catchUp = (): Promise<void> => log.refresh().catch(() => {});

  async function endOf(id: string): Promise<RunResult> {
    const ended = (): RunResult | undefined => {
      const run = findRun(log.state, id);
      return run && !isUnfinished(run) ? resultOf(run) : undefined;
    };
    await until(() => closed.aborted || log.deleted || !!ended(), changesOrClosing.subscribe);
    return ended() ?? unrecorded(id, 'stopped', log.deleted ? sessionDeleted : agentClosed);
  }

  function keptRun(id: string): Run {
    const run = findRun(log.state, id);
    if (run?.externalCall)
      throw new AgentError('no_such_run', `Run ${id} is another agent's call, not a message.`);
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
    const run = chosenId(runId);
    if (closed.aborted) return unrecorded(run, 'stopped', log.deleted ? sessionDeleted : agentClosed);
    const excess = text.length > maxMessageCharacters ? messageTooLong : attachmentFault(attachments);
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
    let taken = run;
    await log.commitFact((state) => {
      const events = sendEvents(state, { ...message, page: currentPage(agent.tools) }, agent, !runId);
      taken = events[0]?.type === 'answered' ? events[0].run : run;
      return events;
    });
    return endOf(taken);
  }

  async function goOn(eventsFor: typeof resumeEvents): Promise<RunResult | undefined> {
    await catchUp();
    const run = currentRun(log.state);
    const goesOn = run && (isUnfinished(run) || eventsFor(log.state, tab.id).length > 0);
    await log.commit((state) => eventsFor(state, tab.id)).catch(() => {});
    return goesOn ? endOf(run.id) : undefined;
  }

  async function respond(id: string, answer: Answer): Promise<boolean> {
    await catchUp();
    // A wrong answer is the caller's mistake, and must not pass for a fault of storage.
    answerEvents(log.state, id, answer, agent);
    return log.commit((state) => answerEvents(state, id, answer, agent)).catch(() => false);
  }

  return {
    id: log.id,
    get state() {
      return state;
    },
    subscribe: listeners.subscribe,
    send: (text, options) => send(text, options?.attachments, options?.runId),
    async edit(runId, text, options) {
      const { attachments } = keptRun(runId);
      return send(text, options?.attachments ?? attachments, options?.runId, { replaces: runId });
    },
    async regenerate(runId, { repeatWrites } = {}) {
      const { input, attachments, context } = keptRun(runId);
      return send(input, attachments, undefined, {
        replaces: runId,
        context,
        repeatsWrites: repeatWrites || undefined,
      });
    },
    callTool: (name, args, options) =>
      callForAnotherAgent(runtime, endOf, { name, args, signal: options?.signal, closed }),
    async rate(runId, rating) {
      const { input, text } = keptRun(runId);
      if (![undefined, 'up', 'down'].includes(rating))
        throw new AgentError('invalid_rating', "A rating is 'up' or 'down'. Leave it out to take one back.");
      await log.commitFact(() => [{ type: 'rated', run: runId, rating }]);
      agent.emit('feedback', { sessionId: log.id, runId, ...(rating && { rating }), input, text });
    },
    async stop({ runId } = {}) {
      await catchUp();
      await log.commitFact((state) =>
        runId === undefined ? stopEvents(state, live.current, agent) : stopRunEvents(state, runId, agent),
      );
    },
    resume() {
      if (performance.now() - changedAt >= silenceMs)
        log.commit((state) => askAgainEvents(state, log.now())).catch(() => {});
      return goOn(resumeEvents);
    },
    continue: () => goOn(continueEvents),
    respond,
    approve: (id) => respond(id, 'approve'),
    deny: (id, reason) => respond(id, { choice: 'deny', reason }),
    async rename(title) {
      const events = renameEvents(title);
      await log.commitFact(() => events);
    },
    export: async () => ({ type: 'agent-chat-session', records: await log.records() }),
  };
}

const agentClosed: Fault = { code: 'agent_closed', message: 'The agent was closed.' };
const messageTooLong: Fault = {
  code: 'message_too_long',
  message: `A message may have at most ${maxMessageCharacters} characters.`,
};

/** The result of a run whose ending is not in the journal. */
function unrecorded(id: string, status: RunResult['status'], error: Fault): RunResult {
  return { id, status, text: '', reason: error.code, error, usage: { ...noUsage } };
}
