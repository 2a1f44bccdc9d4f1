import { isObject } from '../../base/json.js';
import { LazyPart } from '../../base/lazy-part.js';
import type { EventOf } from '../../format/events.js';
import type { CallKind, Scheduler } from '../../kernel/call-kind.js';
import { countRepeats } from '../../kernel/decide/limits.js';
import { isSettled, type Moves, record } from '../../kernel/decide/schedule.js';
import { newThread, sendBack } from '../../kernel/fold/apply-thread-event.js';
import type { CallOf } from '../../kernel/fold/call.js';
import type { Run, Thread } from '../../kernel/fold/conversation.js';
import { notes } from '../../kernel/fold/notes.js';
import { settle } from '../../kernel/fold/outcomes.js';
import { callsInside } from '../../kernel/fold/queries.js';
import { reportOutcome } from '../../kernel/turn/prompt/reports.js';
import type { ModelTool } from '../../model/model.js';
import { backgroundCalls } from './queries.js';

interface SubAgentCall extends CallOf<'sub-agent'> {
  /** For one in the background: the id that its caller knows it by. */
  background?: string;
  /** Set while that id stands as the call's result. It says whether the caller has been told the outcome since. */
  report?: 'owed' | 'given';
}

interface ControlCall extends CallOf<'control'> {
  /** The sub-agent call whose outcome it gives. */
  about?: string;
}

declare module '../../kernel/fold/call.js' {
  interface CallsByKind {
    'sub-agent': SubAgentCall;
    control: ControlCall;
  }
}

/** A call that becomes a child thread with the call's id, and with instructions and tools of its own. */
export const subAgentKind: CallKind<SubAgentCall> = {
  startsAsTool: true,
  apply: { 'sub-agent-started': start },
  moves: (run, { id }, scheduler) => scheduler.threadMoves(run.threads.get(id) as Thread),
  brief: new LazyPart('sub-agents', () => import('./sub-agent-prompts.js')),
  view: (run, { id, title, background }) => ({
    subAgent: { title: run.threads.get(id)?.agent?.title ?? title, background: !!background },
  }),
  report: (_, { report, background }) => report && { id: background, status: 'started in the background' },
};

function start(run: Run, event: EventOf<'sub-agent-started'>): void {
  const { args, cautions, at, title, own, output, timeoutMs, maxReplies } = event;
  const known = run.calls.get(event.call);
  const parent = run.threads.get(known?.thread ?? '');
  if (known?.status !== 'pending' || !parent) return;
  run.calls.setArguments(known, args);
  const call = run.calls.edit(known);
  Object.assign(call, { kind: 'sub-agent', status: 'running', attempt: 1, cautions, startedAt: at });
  if (event.background) {
    parent.background = [...parent.background, call.id];
    Object.assign(call, { background: `${call.tool}-${parent.background.length}`, report: 'owed' });
  }
  const agent = { call: call.id, address: call.address, title, own, output, timeoutMs, maxReplies };
  run.threads.set(call.id, { ...newThread(call.id, parent), agent });
}

const cancelName = 'cancel_sub_agent';

const controlTool = (name: string, description: string, more = {}): ModelTool => ({
  type: 'function',
  function: {
    name,
    description,
    parameters: { type: 'object', properties: { id: { type: 'string' }, ...more }, required: ['id'] },
  },
});

/** A model awaits, polls or cancels a sub-agent that it started in the background. The visitor is not shown it. */
export const controlKind: CallKind<ControlCall> = {
  builtIn: {
    tools: [
      controlTool(
        'await_sub_agent',
        'Wait for a sub-agent that runs in the background, and get its answer.',
        {
          wait: { type: 'boolean', description: 'false gives its status at once' },
        },
      ),
      controlTool(cancelName, 'Stop a sub-agent in the background whose answer is no longer needed.'),
    ],
    isOffered: ({ thread, tools }) =>
      thread.background.length > 0 || tools.some(({ definition }) => definition.subAgent?.background),
    invalidPrefix: 'Not run',
    writes: false,
    exclusive: false,
  },
  apply: { 'background-reported': markReported },
  moves: controlMoves,
  part: () => undefined,
  report: (run, { about }, room) => reportBackground(run, about, room),
};

function* controlMoves(run: Run, call: ControlCall, { settings }: Scheduler): Moves {
  const { id, wait } = isObject(call.args) ? call.args : { id: '', wait: true };
  const started = backgroundCalls(run, call.thread);
  const target = started.find(({ background }) => background === id);
  const closed = { type: 'call-closed', call: call.id } as const;
  if (!target) {
    const ids = started.map(({ background }) => background).join(', ') || 'none';
    const error = { code: 'invalid_arguments', message: `No sub-agent has that id (ids: ${ids}).` };
    yield record({ ...closed, status: 'failed', error });
  } else if (isSettled(target)) {
    yield record({ type: 'background-reported', thread: call.thread, calls: [target.id], by: call.id });
  } else if (call.tool === cancelName) {
    yield record({ type: 'call-closed', call: target.id, status: 'skipped', error: notes.cancelled });
  } else if (wait === false && countRepeats(run, call) < settings.limits.identicalCalls) {
    // The last poll that the limit allows waits for the outcome instead, so polling cannot end a run.
    const inside = callsInside(run, target.id);
    const result = {
      id: String(id),
      status: inside.some(({ question }) => question) ? 'waiting for a person' : 'running',
      callsDone: inside.filter((other) => other.kind === 'tool' && isSettled(other)).length,
    };
    yield record({ ...closed, status: 'succeeded', result });
  }
}

/**
 * A thread cannot finish before it has been told the outcome of each of its background sub-agents. If it answers
 * early, this waits for them and sends the answer back. It gives nothing if the answer may stand.
 */
export function movesBeforeAnswer(run: Run, thread: Thread): Moves | undefined {
  const owed = backgroundCalls(run, thread.id).filter(({ report }) => report === 'owed');
  if (!owed.length) return undefined;
  const calls = owed.map(({ id }) => id);
  return owed.every(isSettled) ? [record({ type: 'background-reported', thread: thread.id, calls })] : [];
}

export function reportBackground(run: Run, id: string | undefined, room: number): object | undefined {
  const call = run.calls.get(id);
  return call?.kind === 'sub-agent' ? { id: call.background, ...reportOutcome(run, call, room) } : undefined;
}

function markReported(run: Run, { thread: id, calls, by, at }: EventOf<'background-reported'>): void {
  const thread = run.threads.get(id);
  if (!thread) return;
  for (const call of backgroundCalls(run, id))
    if (calls.includes(call.id)) run.calls.edit(call).report = 'given';
  const asker = run.calls.get(by);
  if (asker?.kind === 'control') {
    run.calls.edit(asker).about = calls[0];
    settle(run, asker, { status: 'succeeded' }, at);
  } else {
    sendBack(thread, notes.answeredEarly.message, calls);
    if (id === run.id) run.text = '';
  }
}
