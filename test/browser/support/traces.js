import { createAgent, memoryJournal } from 'agent-chat';
import { scriptedModel } from 'agent-chat/testing';

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const read = (name, ms, result) => ({
  name,
  description: name,
  effect: 'read',
  execute: () => sleep(ms).then(() => result),
});

/** The export of one run of a scripted model. Approvals are given at once. */
export async function recorded(message, script, options = {}) {
  const agent = createAgent({
    model: scriptedModel(script, { delayMs: 2, chunkSize: 40 }),
    journal: memoryJournal(),
    prices: { currency: 'USD', models: { default: { input: 3, output: 15 } } },
    recovery: { backoffMs: 2 },
    tools: [
      read('listComplaints', 40, [{ order: 'A-1', text: '<img src=x onerror=alert(1)> arrived broken' }]),
      read('readPolicy', 25, 'Damaged goods are refunded in full.'),
      { ...read('refundOrder', 30, { refunded: true }), effect: 'write', needsApproval: true },
    ],
    ...options,
  });
  const session = await agent.session();
  session.subscribe(({ pending }) => pending[0] && session.approve(pending[0].id));
  await session.send(message);
  const data = await session.export();
  agent.close();
  return data;
}

export const planOf = (script) => ({ plan: { goal: 'Refund the damaged orders', script } });

/** A refund with a rejected plan, a retried model call, a child run, and an approval that took an hour. */
export async function refundSession() {
  const data = await recorded('Refund the orders that arrived damaged', [
    planOf('await tools.findComplaints({});'),
    { error: { status: 503, message: 'The provider is overloaded.' } },
    planOf(`// Read the complaints
const complaints = await listComplaints({});
// Read the policy
const policy = await readPolicy({});
// Pick the damaged order
const id = await askModel({ task: 'Which order does the policy cover?', data: { complaints, policy } });
// Refund it
return await refundOrder({ id });`),
    'A-1',
    'Order A-1 has been refunded.',
  ]);
  const answered = data.records.findIndex(({ type }) => type === 'answered');
  // The times are set, so that the bars are the same however busy the machine was.
  const records = data.records.map((record, index) => ({
    ...record,
    at: data.records[0].at + index * 20 + (index < answered ? 0 : 3_600_000),
  }));
  return { ...data, records };
}

/** One reply with `count` calls, written out as records: running them would take too long. */
export function wideSession(count) {
  const run = 'wide';
  const page = { path: '/', tools: [] };
  const calls = Array.from({ length: count }, (_, index) => ({
    id: `${run}-${index}`,
    kind: 'tool',
    tool: `lookUp${index}`,
    title: 'Look up',
    args: { index },
    writes: false,
    exclusive: false,
  }));
  const events = [
    { type: 'message', text: 'Look everything up', driver: 'tab', page },
    { type: 'run-started' },
    { type: 'model-started', thread: run, tokens: 10, page },
    { type: 'model-replied', thread: run, tokens: 20, text: '', calls },
    ...calls.flatMap(({ id, args }) => [
      { type: 'call-started', call: id, args, key: id, attempt: 1, effect: 'read' },
      { type: 'call-ended', call: id, attempt: 1, status: 'succeeded', result: 'ok' },
    ]),
    { type: 'run-ended', status: 'completed', text: 'Done.' },
  ];
  const records = events.map((event, index) => ({ ...event, run, at: 1_700_000_000_000 + index * 5 }));
  return { type: 'agent-chat-session', records };
}
