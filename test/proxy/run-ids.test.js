import { json } from 'node:stream/consumers';
import { defineSubAgent } from 'agent-chat';
import { toOtlp, traceSession } from 'agent-chat/inspector';
import { scriptedModel } from 'agent-chat/testing';
import { expect, test } from 'vitest';
import { call, never, plan, start, tool } from '../sdk/support.js';
import { answer, inProcess, listen, setUp, streamHeaders } from './harness.js';

/** The proxy in front of a provider that plays `script`. `sent` has all that the provider got, as text. */
async function proxied(script, auth = 'anonymous') {
  const model = scriptedModel(script);
  const [records, sent] = [[], []];
  const fetch = async (request) => {
    sent.push(JSON.stringify([request.url, [...request.headers], await request.clone().text()]));
    return model.handler(request);
  };
  const onRequestEnd = (record) => records.push(record);
  const { endpoint } = await setUp({ auth, upstream: { fetch }, onRequestEnd });
  return { options: { model: 'default', endpoint }, model, records, sent };
}

const idsOf = ({ sessionId, runId }) => ({ sessionId, runId });

test.each([
  ['no sign-in', 'anonymous'],
  ['a signed-in user', () => ({ user: 'u1' })],
])("with %s, each of a run's model calls is recorded with the ids of its trace", async (_, auth) => {
  const script = [
    plan("return helper({ task: 'Look' });"),
    call('look'),
    'From the helper.',
    'Done.',
    JSON.stringify({ verdict: 'pass', feedback: '' }),
    'Hello.',
  ];
  const { options, model, records, sent } = await proxied(script, auth);
  const helper = defineSubAgent({
    name: 'helper',
    description: 'Helps.',
    instructions: 'Help.',
    tools: [tool('look', 'read')],
  });
  const { agent } = await start([], { ...options, tools: [helper], critic: true });
  const session = await agent.newSession({ id: 'Z'.repeat(64) });
  await session.send('Go');
  await session.send('Hi', { runId: 'secondRun' });
  model.assertDone();

  const { spans } = toOtlp(traceSession(await session.export()), { sessionId: session.id }).resourceSpans[0]
    .scopeSpans[0];
  const traced = spans
    .filter(({ name }) => name.startsWith('chat'))
    .map(({ attributes }) => Object.fromEntries(attributes.map(({ key, value }) => [key, value.stringValue])))
    .map((named) => ({ sessionId: named['gen_ai.conversation.id'], runId: named['agent_chat.run.id'] }));
  expect(traced).toHaveLength(6);
  expect(records.map(idsOf)).toEqual(traced);
  expect(sent.join()).not.toMatch(/ZZZZ|secondRun|agent-chat-(run|session)/);
});

test('a summary of the transcript is recorded with the run that needed it', async () => {
  const { options, records, sent } = await proxied(() => 'A long answer. '.repeat(150));
  const { session } = await start([], { ...options, historyTokens: 1000 });
  const expected = [];
  for (const runId of ['a', 'b', 'c', 'd']) {
    const { usage } = await session.send('More', { runId });
    expected.push(...Array(usage.modelCalls).fill({ sessionId: session.id, runId }));
  }
  expect(sent.length).toBeGreaterThan(4);
  expect(records.map(idsOf)).toEqual(expected);
});

test('an endpoint that is not the proxy gets no new header and no new field', async () => {
  const requests = [];
  const endpoint = await listen(async (request, response) => {
    if (request.url.endsWith('/identity')) return response.writeHead(404).end();
    requests.push([request.url, request.headers, await json(request)]);
    response.writeHead(200, streamHeaders).end(answer);
  });
  const { session } = await start([], { model: 'default', endpoint });
  expect(await session.send('Hi', { runId: 'theRun' })).toMatchObject({ text: 'Hi' });
  expect(requests).toHaveLength(1);
  expect(JSON.stringify(requests)).not.toMatch(new RegExp(`theRun|${session.id}|agent-chat-`));
});

test("an imported run whose id fits no header goes on, under its session's id alone", async () => {
  const first = await start([call('look')], { tools: [tool('look', 'read', never)] });
  first.session.send('Look', { runId: 'theRun' });
  await expect.poll(async () => JSON.stringify(await first.session.export())).toContain('call-started');
  const file = JSON.stringify(await first.session.export()).replaceAll('theRun', '中\\n');

  const { options, records } = await proxied(['Seen']);
  const { agent } = await start([], { ...options, tools: [tool('look', 'read')] });
  const session = await agent.importSession(file);
  expect(await session.resume()).toMatchObject({ text: 'Seen' });
  expect(records.map(idsOf)).toEqual([{ sessionId: session.id }]);
});

test("an owner's own model is told the ids", async () => {
  const told = [];
  const inner = scriptedModel(['Hi']);
  const stream = (request, signal, ids) => told.push(ids) && inner.stream(request, signal);
  const { session } = await start([], { model: { stream } });
  await session.send('Hi', { runId: 'theRun' });
  expect(told).toEqual([{ sessionId: session.id, runId: 'theRun' }]);
});

test('a refusal is recorded with the ids', async () => {
  const { ask, records } = inProcess({ auth: () => false });
  await ask({ headers: { 'agent-chat-session': 's1', 'agent-chat-run': 'r1' } });
  expect(records).toMatchObject([{ status: 401, sessionId: 's1', runId: 'r1' }]);
});

test.each(['', 'a'.repeat(65), 'a b', 'a, b', '=1+1', '"}', 'é', '\u009b2J'])(
  'the malformed id %j is left out, and the request is answered',
  async (id) => {
    const { ask, records } = inProcess();
    expect(await ask({ headers: { 'agent-chat-session': id, 'agent-chat-run': id } })).toBe(200);
    expect(records.map(idsOf)).toEqual([{}]);
  },
);
