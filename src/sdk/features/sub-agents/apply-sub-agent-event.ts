import type { EventOf, RunEvent } from '../../format/events.js';
import { newThread, sendBack } from '../../kernel/fold/apply-thread-event.js';
import type { Run } from '../../kernel/fold/conversation.js';
import { notes } from '../../kernel/fold/notes.js';
import { settle } from '../../kernel/fold/outcomes.js';
import { backgroundCalls } from './queries.js';

/** Applies the start of a sub-agent, and the news of one that ran in the background. */
export function applySubAgentEvent(run: Run, event: RunEvent): void {
  if (event.type === 'sub-agent-started') start(run, event);
  if (event.type === 'background-reported') report(run, event);
}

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

function report(run: Run, { thread: id, calls, by, at }: EventOf<'background-reported'>): void {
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
