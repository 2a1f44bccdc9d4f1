import { LazyPart } from '../../base/lazy-part.js';
import type { EventOf } from '../../format/events.js';
import type { CallKind } from '../../kernel/call-kind.js';
import { newThread } from '../../kernel/fold/apply-thread-event.js';
import type { CallOf } from '../../kernel/fold/call.js';
import type { Run, Thread } from '../../kernel/fold/conversation.js';

interface SubAgentCall extends CallOf<'sub-agent'> {
  /** For one in the background: the id that its caller knows it by. */
  background?: string;
  /** Set while that id stands as the call's result. It says whether the caller has been told the outcome since. */
  report?: 'owed' | 'given';
}

declare module '../../kernel/fold/call.js' {
  interface CallsByKind {
    'sub-agent': SubAgentCall;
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
