import { parseSseStream } from '@a2a-js/sdk';
import { memoryJournal } from 'agent-chat';
import { describe, expect, test } from 'vitest';
import { call, pause, tool } from '../../sdk/support.js';
import { answerOf, buyer, message, refund, refundTool, serve } from './desk.js';

// The A2A TCK (https://github.com/a2aproject/a2a-tck, 1.0-dev at 357c4a8) is run apart from this suite, on loopback, with
// `auth: 'anonymous'`, a scripted model that plays its scenarios, and `artifactOf` for the files and data.
// It gives 89 passed, 3 failed, 1 expected failure (the optional acceptance of a made-up contextId) and 172 skipped:
// gRPC and HTTP+JSON (127), push notifications (30), an extended card (6), an agent that does not stream (4),
// a required extension (2) and empty cases (3). Each failing case demands what the specification does not:
// - CORE-SEND-003: success for an unsupported media type. 3.1.1 names ContentTypeNotSupportedError for it.
// - CORE-MULTI-002a: success for a made-up contextId. By 3.4.1, an agent that cannot accept one MUST reject it.
// - DM-MSG-001: a message as the reply. By 3.1.1, the agent MAY create a task instead.

const resultOf = ({ data }) => JSON.parse(data).result;

describe('ListTasks', () => {
  /** Three tasks, of which the first was the last to change. */
  async function threeTasks() {
    const reply = ({ messages }) => (/^Refund/.test(messages.at(-1).content) ? refund() : 'Done.');
    const desk = await serve(reply, { tools: [refundTool()] });
    const send = (...given) => pause(3).then(() => desk.send(...given));
    const { id } = await send('Refund');
    const second = await send('Two');
    const third = await send('Three');
    const first = await send('Approve', { taskId: id });
    const list = async (params) => (await desk.rpc('ListTasks', params)).result;
    return { send, list, first, second, third };
  }
  const idsOf = (tasks) => tasks.map(({ id }) => id);

  test('gives the most recently updated first, across contexts', async () => {
    const { send, list, first, second, third } = await threeTasks();
    const fourth = await send('Four', { contextId: second.contextId });
    expect((await list({ includeArtifacts: true })).tasks).toEqual([fourth, first, third, second]);
    expect((await list({})).tasks[0]).not.toHaveProperty('artifacts');
  });

  test('neither repeats nor skips a task when another is added between pages', async () => {
    const { send, list, first, second, third } = await threeTasks();
    const page = await list({ pageSize: 2 });
    await send('Four');
    const next = await list({ pageSize: 2, pageToken: page.nextPageToken });
    expect(idsOf([...page.tasks, ...next.tasks])).toEqual(idsOf([first, third, second]));
    expect(next).toMatchObject({ nextPageToken: '', totalSize: 4 });
  });

  test('keeps those whose status is as late as statusTimestampAfter', async () => {
    const { list, first, third } = await threeTasks();
    expect(idsOf((await list({ statusTimestampAfter: third.status.timestamp })).tasks)).toEqual(
      idsOf([first, third]),
    );
  });

  test.each([
    { pageSize: 0 },
    { pageToken: '7' },
    { status: 'DONE' },
    { statusTimestampAfter: 'today' },
    { historyLength: -1 },
  ])('refuses %j by name', async (params) => {
    const { error } = await (await serve([])).rpc('ListTasks', params);
    expect(error).toMatchObject({ code: -32602, message: expect.stringContaining(Object.keys(params)[0]) });
  });
});

test('a status has the time of its change, also after a restart', async () => {
  const desk = await serve(['Done.']);
  const before = new Date(Date.now() - 1000).toISOString();
  const { id, status } = await desk.send('Go');
  expect(status.timestamp).toMatch(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/);
  expect(status.timestamp > before).toBe(true);
  await desk.restart();
  expect((await desk.rpc('GetTask', { id })).result.status).toEqual(status);
});

test('subscriptions last through questions, and all get the same events up to the end', async () => {
  const desk = await serve([refund('A-1'), refund('A-2'), 'Done.'], { tools: [refundTool()] });
  const { id } = await desk.send('Refund both');
  const subscribe = () => desk.post({ method: 'SubscribeToTask', params: { id } });
  const streams = (await Promise.all([subscribe(), subscribe()])).map(async (response) => {
    const events = [];
    for await (const event of parseSseStream(response)) events.push(resultOf(event));
    return events;
  });
  await desk.send('Approve', { taskId: id });
  await desk.send('Approve', { taskId: id });
  const [one, other] = await Promise.all(streams);
  const states = one.map(
    ({ task, statusUpdate }) => (task ?? statusUpdate)?.status.state.slice(11) ?? 'artifact',
  );
  expect(states.filter((state) => state !== 'WORKING')).toEqual([
    'INPUT_REQUIRED',
    'INPUT_REQUIRED',
    'artifact',
    'COMPLETED',
  ]);
  expect(other).toEqual(one);
});

test("the history has the caller's own messages and what they answered, and historyLength keeps the latest", async () => {
  const desk = await serve([refund(), 'Done.'], { tools: [refundTool()] });
  const { id, status } = await desk.send('Refund', { messageId: 'first' });
  const { history } = await desk.send('Approve', { taskId: id, messageId: 'second' });
  expect(history).toMatchObject([
    { role: 'ROLE_USER', messageId: 'first', parts: [{ text: 'Refund' }] },
    { ...status.message, parts: [status.message.parts[0]] },
    { role: 'ROLE_USER', messageId: 'second', parts: [{ text: 'Approve' }] },
  ]);
  const get = async (historyLength) => (await desk.rpc('GetTask', { id, historyLength })).result.history;
  expect([await get(2), await get(0)]).toEqual([history.slice(1), undefined]);
});

test('a messageId that comes with other words does not get the earlier answer', async () => {
  const desk = await serve(({ messages }) => `Re: ${messages.at(-1).content.slice(0, 3)}`);
  const tasks = await Promise.all(
    ['One', 'Two', 'Two'].map((text) => desk.send(text, { messageId: 'same' })),
  );
  expect(tasks.map(answerOf)).toEqual(['Re: One', 'Re: Two', 'Re: Two']);
  expect(desk.model.requests).toHaveLength(2);
});

test('an answer that an earlier release recorded still does not approve the next call', async () => {
  const [journal, refunds] = [memoryJournal(), refundTool()];
  const append = journal.append.bind(journal);
  journal.append = (scope, info, position, records) =>
    append(
      scope,
      info,
      position,
      scope.includes('a2a-answers')
        ? records.map(({ message, question = '' }) => ({ message, question }))
        : records,
    );
  const desk = await serve([refund('A-1'), refund('A-2')], { tools: [refunds], journal });
  const { id: taskId } = await desk.send('Refund both');
  await desk.send('Approve', { taskId, messageId: 'same' });
  expect((await desk.send('Approve', { taskId, messageId: 'same' })).history).toHaveLength(1);
  expect(refunds.calls).toHaveLength(1);
});

test('artifactOf hands out the parts of a result, once in a stream, and no other result', async () => {
  const parts = [
    { raw: 'JVBERg==', filename: 'a.pdf', mediaType: 'application/pdf' },
    { data: { total: 5 } },
  ];
  const desk = await serve([call('invoice'), call('lookUp'), 'Here it is.'], {
    tools: [tool('invoice', 'read', () => parts), tool('lookUp', 'read', () => 'private')],
    artifactOf: ({ tool, result }) => (tool === 'invoice' ? result : undefined),
  });
  const streamed = [];
  let id;
  for await (const event of parseSseStream(
    await desk.post({ method: 'SendStreamingMessage', params: { message: message('Go') } }),
  )) {
    const { task, artifactUpdate } = resultOf(event);
    id ??= task.id;
    streamed.push(...(task?.artifacts ?? []), ...(artifactUpdate ? [artifactUpdate.artifact] : []));
  }
  expect(streamed).toMatchObject([{ name: 'Invoice', parts }, { parts: [{ text: 'Here it is.' }] }]);
  expect((await desk.rpc('GetTask', { id })).result.artifacts).toEqual(streamed);
});

test('the card can be cached and revalidated, also by a page', async () => {
  const origin = 'https://shop.example';
  const get = ({ url }, headers) =>
    fetch(`${url}/.well-known/agent-card.json`, { headers: { origin, ...headers } });
  const options = { url: 'https://desk.example/', allowedOrigins: [origin] };
  const desk = await serve([], options);
  const { headers } = await get(desk);
  expect(headers.get('cache-control')).toBe('max-age=300');
  expect(Date.parse(headers.get('last-modified'))).toBeGreaterThan(0);
  const known = { 'if-none-match': headers.get('etag') };
  const again = await get(desk, known);
  expect([again.status, again.headers.get('access-control-allow-origin')]).toEqual([304, origin]);
  const changed = await serve([], { ...options, card: { name: 'New', description: 'New.' } });
  expect((await get(changed, known)).status).toBe(200);
});

test.each([
  ['application/json', -32700],
  ['application/x-www-form-urlencoded', -32005],
])('a body of %s that is not JSON gets the error %i', async (type, code) => {
  const response = await (await serve([])).post('a=1', buyer, { 'content-type': type });
  expect((await response.json()).error.code).toBe(code);
});

test('the version may be a parameter of the address', async () => {
  const { url } = await serve([]);
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'ListTasks', params: {} });
  const response = await fetch(`${url}?A2A-Version=1.0`, {
    method: 'POST',
    headers: { authorization: `Bearer ${buyer}` },
    body,
  });
  expect((await response.json()).result.tasks).toEqual([]);
});
