import type { CallOutcome, RunResult } from '../../api/session-state.js';
import { AgentError } from '../../base/errors.js';
import { isObject } from '../../base/json.js';
import { randomId } from '../../base/random-id.js';
import type { NewCall } from '../../format/events.js';
import { orderOf } from '../../kernel/decide/schedule.js';
import type { Conversation } from '../../kernel/fold/conversation.js';
import { notes } from '../../kernel/fold/notes.js';
import { findRun } from '../../kernel/fold/queries.js';
import { currentPage } from '../../kernel/loop/page.js';
import type { SessionRuntime } from '../../kernel/loop/runtime.js';
import { maxMessageCharacters, stopRunEvents } from '../../session/user-actions.js';
import { canRun, type ToolRegistry } from '../../tools/registry.js';
import { toJson } from '../../tools/to-json.js';
import { externalOutcome } from './external-outcome.js';

/** More than this would bury the visitor's own requests. */
const maxUnfinished = 10;

interface Request {
  name: string;
  args: unknown;
  signal?: AbortSignal;
  /** The session's own end. */
  closed: AbortSignal;
}

/** Journals a run of one call, and waits for what comes of it. */
export async function callForAnotherAgent(
  { log, tab, tools }: SessionRuntime,
  endOf: (run: string) => Promise<RunResult>,
  { name, args = {}, signal, closed }: Request,
): Promise<CallOutcome> {
  await tools.ready();
  const runId = randomId();
  const externalCall = readCall(tools, `${runId}-1`, name, args);
  if (signal?.aborted || closed.aborted) return { runId, status: 'skipped', error: notes.notRun };

  const message = { run: runId, text: '', driver: tab.id, page: currentPage(tools), externalCall };
  const hasRoom = ({ unfinished }: Conversation): boolean =>
    unfinished.filter((run) => run.externalCall).length < maxUnfinished;
  if (!(await log.commit((state) => (hasRoom(state) ? [{ type: 'message', ...message }] : []))))
    throw new AgentError('too_many_calls', `${maxUnfinished} calls are waiting already. Try again later.`);

  const cancel = (): void => {
    log.commitFact((state) => stopRunEvents(state, runId, { tab, tools }, 'withdrawn')).catch(() => {});
  };
  if (signal?.aborted) cancel();
  signal?.addEventListener('abort', cancel);
  const ending = await endOf(runId);
  signal?.removeEventListener('abort', cancel);

  // A copy, so that the caller cannot reach the session's state.
  return JSON.parse(JSON.stringify({ runId, ...externalOutcome(findRun(log.state, runId), ending.error) }));
}

function readCall(tools: ToolRegistry, id: string, name: string, given: unknown): NewCall {
  // The list holds no workflow's steps, which must not be run out of turn.
  const tool = tools.list().find((tool) => tool.name === name && canRun(tool));
  if (!tool)
    throw new AgentError(
      'no_such_tool',
      `No tool ${JSON.stringify(name)} can run on this page. Use a name from agent.tools().`,
    );
  const { value: args, problem, tooLarge } = toJson(given);
  if (problem || tooLarge || !isObject(args) || JSON.stringify(args).length > maxMessageCharacters) {
    const message = `The arguments must be a JSON object of at most ${maxMessageCharacters} characters.`;
    throw new AgentError('invalid_arguments', message);
  }
  return { id, kind: 'tool', tool: name, title: tool.title, args, ...orderOf(tool) };
}
