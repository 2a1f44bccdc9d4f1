import { expect, test } from 'vitest';
import { start, tool } from '../sdk/support.js';
import { setUp, streamHeaders } from './harness.js';
import { data } from './provider-harness.js';

// The SDK and the proxy together, in front of hand-written providers.

async function run(options) {
  const { endpoint, requests } = await setUp(options);
  const look = tool('look', 'read', undefined, { needsApproval: true });
  const first = await start([], { model: 'default', endpoint, tools: [look] });
  first.session.send('Look');
  await expect.poll(() => first.session.state.pending).toHaveLength(1);
  const { session } = await first.reopen();
  await session.approve(session.state.pending[0].id);
  expect(await session.resume()).toMatchObject({ status: 'completed', text: 'Seen' });
  return requests.map(({ body }) => body);
}

const send = (response, ...events) => response.writeHead(200, streamHeaders).end(data(...events));

test('a reasoning item of the Responses API goes back to the provider after a reload', async () => {
  const done = (item, index) => ({ type: 'response.output_item.done', output_index: index, item });
  const completed = { type: 'response.completed', response: { status: 'completed' } };
  const thought = { type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: 'sealed' };
  const call = { type: 'function_call', call_id: 'c1', name: 'look', arguments: '{}' };
  const words = { type: 'response.output_text.delta', output_index: 0, delta: 'Seen' };
  const reply = (response, count) =>
    count === 1
      ? send(response, done(thought, 0), done(call, 1), completed)
      : send(response, words, completed);

  const [, { input }] = await run({ reply, upstream: { api: 'responses' } });
  expect(input.slice(-3)).toMatchObject([
    { type: 'reasoning', encrypted_content: 'sealed' },
    { type: 'function_call', call_id: 'c1' },
    { type: 'function_call_output', call_id: 'c1' },
  ]);
});

test("a fallback's reasoning goes back to the fallback, and never to the first model", async () => {
  const chunk = (delta, reason) => ({ choices: [{ index: 0, delta, finish_reason: reason }] });
  const calls = [{ index: 0, id: 'c1', type: 'function', function: { name: 'look', arguments: '{}' } }];
  const reply = (response, count) => {
    if (count % 2) response.writeHead(503).end('{}');
    else if (count === 2)
      send(response, chunk({ reasoning_content: 'Hmm' }), chunk({ tool_calls: calls }, 'tool_calls'));
    else send(response, chunk({ content: 'Seen' }, 'stop'));
  };

  const bodies = await run({ reply, models: { default: { name: 'first', fallback: 'second' } } });
  const reasoningOf = ({ model, messages }) => [
    model,
    messages.find(({ role }) => role === 'assistant').reasoning_content,
  ];
  expect(bodies.slice(2).map(reasoningOf)).toEqual([
    ['first', undefined],
    ['second', 'Hmm'],
  ]);
  expect(JSON.stringify(bodies)).not.toContain('agent-chat-fallback');
});
