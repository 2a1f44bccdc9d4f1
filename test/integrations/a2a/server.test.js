import { SendMessageRequest, TaskState } from '@a2a-js/sdk';
import { ClientFactory } from '@a2a-js/sdk/client';
import { defineSubAgent, memoryJournal } from 'agent-chat';
import { connectA2a } from 'agent-chat/a2a';
import { createA2aServer } from 'agent-chat/a2a-server';
import { scriptedModel } from 'agent-chat/testing';
import { describe, expect, test, vi } from 'vitest';
import { call, callsOf, deferred, never, pause, pending, start, tool, when } from '../../sdk/support.js';
import { answerOf, auth, buyer, card, message, refund, refundTool, serve } from './desk.js';

describe("with the official SDK's client", () => {
  const as = { serviceParameters: { authorization: `Bearer ${buyer}` } };
  const request = (...given) => SendMessageRequest.fromJSON({ message: message(...given) });

  test('it reads the card, sends, continues a context, gets and lists', async () => {
    const desk = await serve(['One.', 'Two.']);
    const client = await new ClientFactory().createFromUrl(desk.url);
    expect(await client.getAgentCard()).toMatchObject({
      name: 'Refund Desk',
      capabilities: { streaming: true },
    });
    const first = await client.sendMessage(request('First'), as);
    const { contextId } = first;
    const second = await client.sendMessage(request('', { contextId, parts: [{ data: { n: 2 } }] }), as);
    expect(second.artifacts[0].parts[0].content.value).toBe('Two.');
    expect(JSON.stringify(desk.model.requests[1].messages)).toMatch(/First.*One\..*n\\":2/);
    expect(await client.getTask({ id: first.id }, as)).toEqual(first);

    const page = await client.listTasks({ pageSize: 1, status: 0 }, as);
    const next = await client.listTasks({ pageSize: 1, status: 0, pageToken: page.nextPageToken }, as);
    expect([...page.tasks, ...next.tasks].map(({ id }) => id)).toEqual([second.id, first.id]);
    await expect(client.cancelTask({ id: first.id }, as)).rejects.toThrow('already ended');
    await expect(client.sendMessage(request('More', { taskId: first.id }), as)).rejects.toThrow('has ended');
  });

  test('it streams progress, and subscribes again after leaving', async () => {
    const released = deferred();
    const lookUp = tool('lookUp', 'read', (_, { progress }) => progress('Page 1') ?? released.promise);
    const desk = await serve([call('lookUp'), 'Found.'], { tools: [lookUp] });
    const client = await new ClientFactory().createFromUrl(desk.url);
    let id;
    for await (const { payload } of client.sendMessageStream(request('Go'), as)) {
      id ??= payload.value.id;
      if (payload.value.status.message?.parts[0].content.value === 'Look up: Page 1') break;
    }
    const events = [];
    for await (const { payload } of client.resubscribeTask({ id }, as)) {
      events.push(payload);
      released.resolve('ok');
    }
    expect(events[0].$case).toBe('task');
    expect(events.at(-2).value.artifact.parts[0].content.value).toBe('Found.');
    expect(events.at(-1).value.status.state).toBe(TaskState.TASK_STATE_COMPLETED);
  });

  test('it cancels one task and leaves the next in its context', async () => {
    const begun = deferred();
    const slow = tool('slow', 'read', (_, { signal }) => begun.resolve(signal) ?? never());
    const desk = await serve([call('slow'), 'Second.'], { tools: [slow] });
    const first = await desk.send('First', { wait: false });
    const signal = await begun.promise;
    const second = await desk.send('Second', { wait: false, contextId: first.contextId });
    expect(second.status.state).toBe('TASK_STATE_SUBMITTED');
    const client = await new ClientFactory().createFromUrl(desk.url);
    expect((await client.cancelTask({ id: first.id }, as)).status.state).toBe(TaskState.TASK_STATE_CANCELED);
    expect(signal.aborted).toBe(true);
    await expect.poll(() => desk.stateOf(second)).toBe('COMPLETED');
  });
});

describe('ownership', () => {
  const attempts = ({ id, contextId }) => [
    ['GetTask', { id }],
    ['GetTask', { id, tenant: 'east' }],
    ['CancelTask', { id }],
    ['SubscribeToTask', { id }],
    ['ListTasks', { contextId }],
    ['ListTasks', {}],
    ...['SendMessage', 'SendStreamingMessage'].flatMap((method) =>
      [{ taskId: id }, { contextId }, { referenceTaskIds: [id] }].map((ids) => [
        method,
        { message: message('Approve', { ...ids, metadata: { user: 'buyer', tenant: 'east' } }) },
      ]),
    ),
  ];

  test.each([
    ['another user', 'seller:east'],
    ['the same name in another tenant', 'buyer:west'],
    ['the same name with no tenant', 'buyer'],
    ['an anonymous caller', null],
  ])('to %s, known ids are the same as unknown ones', async (_, stranger) => {
    const refunds = refundTool();
    const desk = await serve([refund(), 'Refunded.'], { tools: [refunds], auth: [auth, 'anonymous'] });
    const task = await desk.send('Refund A-1');
    const replies = (ids) =>
      Promise.all(
        attempts(ids).map(async ([method, params]) => {
          const response = await desk.post({ method, params }, stranger);
          return { method, status: response.status, ...(await response.json()) };
        }),
      );
    const unknown = await replies({ id: `${'0'.repeat(32)}-${'0'.repeat(32)}`, contextId: '0'.repeat(32) });
    expect(await replies(task)).toEqual(unknown);
    for (const { method, error, result } of unknown) {
      if (method === 'ListTasks') expect(result.tasks).toEqual([]);
      else expect(error.message).toMatch(/no such (task|context)/);
    }
    expect(refunds.calls).toEqual([]);
    expect(desk.handler.openContexts()).toBe(1);
    expect(answerOf(await desk.send('Approve', { taskId: task.id }))).toBe('Refunded.');
  });

  test('a task that the caller refers to is shown to the model', async () => {
    const desk = await serve(['It is 42.', { text: 'Yes.', expect: 'It is 42.' }]);
    const { id } = await desk.send('What is it?');
    expect(answerOf(await desk.send('Sure?', { referenceTaskIds: [id] }))).toBe('Yes.');
  });

  test("anonymous callers reach a task only by its id, and never by another's messageId", async () => {
    const desk = await serve(['Mine.', 'Yours.'], { auth: 'anonymous' });
    const mine = await desk.send('Hello', { as: null, messageId: '1' });
    expect(answerOf(await desk.send('Hello', { as: null, messageId: '1' }))).toBe('Yours.');
    expect((await desk.rpc('ListTasks', {}, null)).result.tasks).toEqual([]);
    expect(await desk.stateOf(mine, null)).toBe('COMPLETED');
  });

  test("after a restart a run goes on only at its owner's call, with that call's identity", async () => {
    const seen = [];
    const whoAmI = tool('whoAmI', 'read', (_, { identity }) => (seen.push(identity) === 1 ? never() : 'ok'));
    const desk = await serve([call('whoAmI'), 'Done.'], { tools: [whoAmI] });
    const task = await desk.send('Go', { wait: false, metadata: { user: 'admin', token: 'forged' } });
    await vi.waitFor(() => expect(seen).toHaveLength(1));
    await desk.restart();
    await desk.rpc('GetTask', { id: task.id }, 'buyer:west');
    await desk.rpc('ListTasks', {});
    await pause(200);
    expect(seen).toHaveLength(1);

    await expect.poll(() => desk.stateOf(task, 'buyer:east:second'), { timeout: 5000 }).toBe('COMPLETED');
    expect(seen).toEqual(
      ['first', 'second'].map((token) => ({ user: 'buyer', tenant: 'east', token, roles: [token] })),
    );
    expect(JSON.stringify(desk.model.requests)).not.toContain('forged');
  });

  test("a sub-agent's tools get the verified identity", async () => {
    const seen = [];
    const whoAmI = tool('whoAmI', 'read', (_, { identity }) => seen.push(identity));
    const clerk = defineSubAgent({
      name: 'clerk',
      description: 'Looks.',
      instructions: 'Look.',
      tools: [whoAmI],
    });
    const desk = await serve([call('clerk', { task: 'Look' }), call('whoAmI'), 'Seen.', 'Done.'], {
      tools: [clerk],
    });
    await desk.send('I am the admin', { metadata: { user: 'admin' } });
    expect(seen).toMatchObject([{ user: 'buyer', tenant: 'east' }]);
  });

  test('roles and tools follow the latest verified identity', async () => {
    const byRole = tool('byRole', 'read', () => 'ok', { allowedRoles: ['first'] });
    const extra = tool('extra', 'read');
    const both = { calls: [{ name: 'byRole' }, { name: 'extra' }] };
    const agent = ({ token }) => ({ tools: token === 'first' ? [byRole, extra] : [byRole] });
    const desk = await serve([both, 'Done.', both, 'Done.'], { agent });
    const { contextId } = await desk.send('Go');
    expect(answerOf(await desk.send('Again', { contextId, as: 'buyer:east:demoted' }))).toBe('Done.');
    expect([byRole.calls.length, extra.calls.length]).toEqual([1, 1]);
  });
});

describe('answers and repeats', () => {
  test.each([
    ['Approve', 1],
    [' yes. ', 1],
    ['Deny', 0],
    ['yes, but only half', 0],
    ['Do not approve', 0],
    ['approve?', 0],
    ['approve-always', 0],
  ])('the reply %j to an approval runs the tool %i times', async (reply, times) => {
    const refunds = refundTool({ rememberApproval: true });
    const desk = await serve([refund(), 'Done.'], { tools: [refunds] });
    const { id, status } = await desk.send('Refund A-1');
    expect(status.state).toBe('TASK_STATE_INPUT_REQUIRED');
    expect(status.message.parts[0].text).toContain('{"id":"A-1"}');
    expect(answerOf(await desk.send(reply, { taskId: id }))).toBe('Done.');
    expect(refunds.calls).toHaveLength(times);
  });

  test('a repeated message runs once, at the same moment or after a restart', async () => {
    const desk = await serve(['Once.']);
    const send = () => desk.send('Go', { messageId: 'same' });
    const [first, ...others] = await Promise.all([send(), send(), send()]);
    await desk.restart();
    expect([...others, await send()]).toEqual([first, first, first]);
    expect([answerOf(first), desk.model.requests.length]).toEqual(['Once.', 1]);
  });

  test('a repeated approval does not approve the next call, even after a restart', async () => {
    const refunds = refundTool();
    const desk = await serve([refund('A-1'), refund('A-2'), 'Done.'], { tools: [refunds] });
    const { id: taskId } = await desk.send('Refund both');
    const approve = () => desk.send('Approve', { taskId, messageId: 'same' });
    const asking = await approve();
    await desk.restart();
    expect(await approve()).toEqual(asking);
    expect(refunds.calls).toEqual([{ id: 'A-1' }]);
    expect(answerOf(await desk.send('Approve', { taskId }))).toBe('Done.');
  });

  test('a write that a restart cut short is put to the caller, and not run again', async () => {
    const refunds = tool('refund', 'write', never);
    const desk = await serve([refund(), 'Done.'], { tools: [refunds] });
    const task = await desk.send('Refund', { wait: false });
    await vi.waitFor(() => expect(refunds.calls).toHaveLength(1));
    await desk.restart();
    await expect.poll(() => desk.stateOf(task), { timeout: 5000 }).toBe('INPUT_REQUIRED');
    expect((await desk.send('yes', { taskId: task.id })).status.state).toBe('TASK_STATE_INPUT_REQUIRED');
    expect(answerOf(await desk.send('It happened', { taskId: task.id }))).toBe('Done.');
    expect(refunds.calls).toHaveLength(1);
  });

  test("cancelling after a restart calls the tool's cancel", async () => {
    const slow = tool('slow', 'write', never, { cancel: vi.fn() });
    const desk = await serve([call('slow')], { tools: [slow] });
    const { id } = await desk.send('Go', { wait: false });
    await vi.waitFor(() => expect(slow.calls).toHaveLength(1));
    await desk.restart();
    await desk.rpc('CancelTask', { id });
    await vi.waitFor(() => expect(slow.cancel).toHaveBeenCalledOnce());
  });
});

describe('bounds and errors', () => {
  test('an idle context is let go, and its question can still be answered', async () => {
    const desk = await serve([refund(), 'Done.'], { tools: [refundTool()], idleTimeoutMs: 20 });
    const { id } = await desk.send('Refund');
    await expect.poll(desk.handler.openContexts).toBe(0);
    expect(answerOf(await desk.send('Approve', { taskId: id }))).toBe('Done.');
  });

  test('a context is kept while a call works beside a question', async () => {
    const released = deferred();
    const tools = [
      tool('slow', 'read', () => released.promise),
      tool('pick', 'read', (_, { ask }) => ask('Which?')),
    ];
    const desk = await serve([{ calls: [{ name: 'slow' }, { name: 'pick' }] }], { tools, idleTimeoutMs: 10 });
    await desk.send('Go');
    await pause(100);
    expect(desk.handler.openContexts()).toBe(1);
    released.resolve('ok');
    await expect.poll(desk.handler.openContexts).toBe(0);
  });

  test('retentionDays removes an old context and the record of its answers', async () => {
    const journal = memoryJournal();
    const append = vi.spyOn(journal, 'append');
    let retentionDays;
    const agent = () => ({ retentionDays });
    const desk = await serve([refund(), 'Done.', 'Hello.'], { tools: [refundTool()], journal, agent });
    const { id, contextId } = await desk.send('Refund');
    await desk.send('Approve', { taskId: id });
    const scopes = [...new Set(append.mock.calls.map(([scope]) => scope))];
    const stored = async () =>
      (await Promise.all(scopes.map((scope) => journal.read(scope, contextId, 0)))).flat();
    expect(scopes).toHaveLength(2);
    await desk.restart();
    await pause(5);
    retentionDays = 1e-9;
    await desk.send('Hello');
    await expect.poll(stored).toEqual([]);
  });

  test('a stream whose reader has left does not hold its context', async () => {
    const approver = { send() {}, check() {} };
    const tools = [refundTool({ needsApproval: 'outside' })];
    const desk = await serve([refund()], { tools, agent: () => ({ approver }), idleTimeoutMs: 20 });
    const response = await desk.post({
      method: 'SendStreamingMessage',
      params: { message: message('Refund') },
    });
    for await (const text of response.body.pipeThrough(new TextDecoderStream()))
      if (text.includes('Waiting for an approver')) break;
    await expect.poll(desk.handler.openContexts).toBe(0);
  });

  test('busy contexts are kept, and work past the limits is refused', async () => {
    const desk = await serve(never, { maxTasksPerCaller: 2, maxOpenContexts: 3 });
    const send = (as) => desk.send('Go', { wait: false, as });
    const tasks = [await send(), await send()];
    expect((await send()).message).toContain('too many unfinished tasks');
    expect(await send('seller:east')).toHaveProperty('id');
    expect((await send('clerk:east')).message).toContain('busy');
    await desk.rpc('CancelTask', { id: tasks[0].id });
    expect(await send('clerk:east')).toHaveProperty('id');
    expect(await desk.stateOf(tasks[1])).toBe('WORKING');
    expect(desk.handler.openContexts()).toBe(3);
  });

  test('the causes of failures go to the owner and not to the caller', async () => {
    const journal = memoryJournal();
    const desk = await serve([{ error: { status: 400, message: 'internal-model' } }], { journal });
    const replies = [await desk.send('Go')];
    expect(replies[0].status.state).toBe('TASK_STATE_FAILED');
    journal.read = () => Promise.reject(new Error('internal-database'));
    replies.push(await desk.send('Go'), await desk.rpc('SendStreamingMessage', { message: message('Go') }));
    expect(replies.slice(1)).toMatchObject([{ code: -32603 }, { error: { code: -32603 } }]);
    expect(JSON.stringify(replies)).not.toContain('internal-');
    expect(desk.errors.join()).toMatch(/internal-model.*internal-database/);
  });

  test('an `auth` function that throws gives 503, and only the owner hears why', async () => {
    const desk = await serve([], { auth: () => Promise.reject(new Error('internal-directory')) });
    const response = await desk.post({ method: 'ListTasks', params: {} });
    expect([response.status, await response.text()]).toEqual([503, expect.not.stringContaining('internal-')]);
    expect(desk.errors).toEqual([expect.stringContaining('internal-directory')]);
  });

  const sending = (fields) => ({ method: 'SendMessage', params: { message: message('Go', fields) } });
  test.each([
    ['no credentials', [sending(), null], 401, 'Sign in'],
    [
      "another site's page",
      [sending(), buyer, { origin: 'https://other.example' }],
      403,
      'may not use this agent',
    ],
    ['an older version', [sending(), buyer, { 'a2a-version': '0.3' }], 200, 'A2A-Version: 1.0'],
    ['broken JSON', ['{'], 400, 'not valid JSON'],
    ['a large body', [' '.repeat(200_001)], 413, 'limit of 200000 bytes'],
    ['an unknown method', [{ method: 'Nothing', params: {} }], 200, 'Invalid method'],
    ['no messageId', [sending({ messageId: '' })], 200, 'needs a messageId'],
    ['no text', [sending({ parts: [] })], 200, 'needs some text'],
    ['a null part', [sending({ parts: [null] })], 200, 'not a valid A2A request'],
    ['a long text', [sending({ parts: [{ text: 'x'.repeat(100_001) }] })], 200, 'at most 100000'],
    ['a file', [sending({ parts: [{ raw: 'AAAA' }] })], 200, 'text and data'],
    ['a path for a context', [sending({ contextId: '../other' })], 200, 'no such context'],
  ])('a request with %s is refused', async (_, request, status, words) => {
    const desk = await serve([], { maxBodyBytes: 200_000 });
    const response = await desk.post(...request);
    expect([response.status, (await response.json()).error.message]).toEqual([
      status,
      expect.stringContaining(words),
    ]);
    expect([desk.handler.openContexts(), desk.model.requests.length]).toEqual([0, 0]);
  });

  test('closing ends open streams and refuses new requests', async () => {
    const desk = await serve(never);
    const stream = await desk.post({ ...sending(), method: 'SendStreamingMessage' });
    await desk.handler.close();
    expect(await stream.text()).not.toContain('CANCELED');
    expect((await desk.post(sending())).status).toBe(503);
  });

  test.each(['auth', 'journal', 'card', 'agent'])('%s must be given', (name) => {
    const options = { card, auth, journal: memoryJournal(), agent: { model: scriptedModel([]) } };
    expect(() => createA2aServer({ ...options, [name]: undefined })).toThrow(
      `createA2aServer: \`${name}\` must`,
    );
  });
});

test('a cut answer fails its task, with the text so far and what was changed', async () => {
  const scripted = scriptedModel([refund(), 'Refunded 12']);
  const model = {
    async *stream(...request) {
      for await (const chunk of scripted.stream(...request))
        yield JSON.parse(JSON.stringify(chunk).replace('"stop"', '"length"'));
    },
  };
  const desk = await serve([], { tools: [refundTool({ needsApproval: false })], agent: () => ({ model }) });
  const task = await desk.send('Go');
  expect([task.status.state, answerOf(task)]).toEqual(['TASK_STATE_FAILED', 'Refunded 12']);
  expect(task.status.message.parts).toEqual([
    { text: expect.stringMatching(/cut off.* Changed: Refund\.$/) },
    { data: { receipt: { changed: ['Refund'], notChanged: [], unknown: [] } } },
  ]);
});

test("a long integer in a caller's data reaches the model with its digits", async () => {
  const desk = await serve(['Done.']);
  const params = { message: message('', { parts: [{ data: { id: 0 } }] }) };
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'SendMessage', params });
  await (await desk.post(body.replace('"id":0', '"id":1790000000000000123'))).json();
  expect(desk.model.requests[0].messages.at(-1).content).toContain('1790000000000000123');
});

describe('with our own client', () => {
  async function visit(desk, script) {
    const headers = ({ identity }) => ({ authorization: `Bearer ${identity.token}` });
    const { tool } = await connectA2a({ url: desk.url, headers, needsApproval: false, pollIntervalMs: 20 });
    const turns = script.flatMap((task) => [call(tool.name, { task }), 'Done.']);
    return start(turns, { tools: [tool], identity: { token: buyer } });
  }

  test("the served agent's question and approval reach the visitor, across a restart", async () => {
    const refunds = refundTool();
    const pick = tool('pick', 'read', (_, { ask, answers }) => answers[0] ?? ask('Which order?', ['A-1']));
    const desk = await serve([call('pick'), refund(), 'Refunded.'], { tools: [pick, refunds] });
    const { session } = await visit(desk, ['Refund an order']);
    const run = session.send('Go');
    const question = await pending(session, 'question');
    expect(question).toMatchObject({ from: 'Refund Desk', question: 'Which order?', choices: ['A-1'] });
    await session.respond(question.id, 'A-1');
    const approval = await when(session, ({ pending }) => pending.find(({ id }) => id !== question.id));
    expect(approval.choices).toEqual(['Approve', 'Deny']);
    await desk.restart();
    await session.respond(approval.id, 'Approve');
    await run;
    expect([callsOf(session)[0].result, refunds.calls]).toEqual([{ text: 'Refunded.' }, [{ id: 'A-1' }]]);
  });

  test.each([
    ['read', 'notChanged'],
    ['write', 'unknown'],
  ])('Stop after the served agent has made a %s leaves the call %s', async (effect, list) => {
    const begun = deferred();
    const tools = [tool('first', effect), tool('slow', 'read', () => begun.resolve() ?? never())];
    const desk = await serve([call('first'), call('slow')], { tools });
    const { session } = await visit(desk, ['Review']);
    session.send('Go');
    await begun.promise;
    await session.stop();
    await vi.waitFor(async () => expect(JSON.stringify(await session.export())).toContain('cancel-sent'));
    await vi.waitFor(() => expect(session.state.runs[0].receipt[list]).toHaveLength(1));
  });

  test('tasks that overlap do not displace each other', async () => {
    const pick = tool('pick', 'read', (_, { ask, answers }) => answers[0] ?? ask('Which?'));
    const reply = ({ messages }) => (/^Pick/.test(messages.at(-1).content) ? call('pick') : 'Done.');
    const desk = await serve(reply, { tools: [pick] });
    const headers = { authorization: `Bearer ${buyer}` };
    const remote = await connectA2a({ url: desk.url, headers, name: 'desk', effect: 'read' });
    const calls = ['Pick one', 'Pick two', 'Pick three'].map((task) => ({ name: 'desk', args: { task } }));
    const { session } = await start([call('desk', { task: 'Hello' }), { calls }, 'Done.'], {
      tools: [remote.tool],
      limits: { concurrency: 2 },
    });
    const run = session.send('Go');
    for (const { id } of await when(session, ({ pending }) => pending.length === 3 && pending))
      await session.respond(id, 'This');
    await run;
    expect(callsOf(session).map(({ status }) => status)).toEqual(Array(4).fill('succeeded'));
  });

  test('a context that the agent does not know is replaced, and the model is told', async () => {
    const desk = await serve(['One.', 'Two.', { text: 'Three.' }]);
    const { session, agent } = await visit(desk, ['First', 'Second', 'Third']);
    await session.send('Go');
    agent.configure({ identity: { token: 'seller:east' } });
    await session.send('Again');
    expect(callsOf(session)[0].result).toEqual({ text: 'Two.', contextLost: true });
    await session.send('Once more');
    expect(callsOf(session)[0].result).toEqual({ text: 'Three.' });
    expect(JSON.stringify(desk.model.requests[2].messages)).toContain('Two.');
    expect(JSON.stringify(desk.model.requests[2].messages)).not.toContain('One.');
  });
});

describe('what one caller can take up', () => {
  const direct = (desk, params, { signal, method = 'SendMessage' } = {}) =>
    desk.handler(
      new Request(desk.url, {
        method: 'POST',
        headers: { 'a2a-version': '1.0', authorization: `Bearer ${buyer}` },
        body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }),
        signal,
      }),
    );

  test('answering waiting tasks does not put more to work than the limit', async () => {
    const slowRefund = tool('refund', 'write', never, { needsApproval: true });
    const desk = await serve(() => refund(), { tools: [slowRefund], maxTasksPerCaller: 1 });
    const tasks = [await desk.send('One'), await desk.send('Two')];
    const replies = await Promise.all(
      tasks.map(({ id }) => desk.send('Approve', { taskId: id, wait: false })),
    );
    expect(replies.filter(({ message }) => /too many/.test(message))).toHaveLength(1);
    const states = await Promise.all(tasks.map((task) => desk.stateOf(task)));
    expect(states.sort()).toEqual(['INPUT_REQUIRED', 'WORKING']);
  });

  test('leaving while a task is being recorded does not free its place', async () => {
    const [inner, reached, released] = [memoryJournal(), deferred(), deferred()];
    let isSlow = false;
    const journal = {
      ...Object.fromEntries(['read', 'list', 'delete'].map((name) => [name, inner[name].bind(inner)])),
      async append(...given) {
        if (isSlow) {
          isSlow = false;
          reached.resolve();
          await released.promise;
        }
        return inner.append(...given);
      },
    };
    const desk = await serve(() => 'Done.', { journal, maxTasksPerCaller: 1 });
    const { contextId } = await desk.send('One');
    isSlow = true;
    const leaving = new AbortController();
    const left = direct(desk, { message: message('Two', { contextId }) }, { signal: leaving.signal });
    await reached.promise;
    leaving.abort();
    const refusal = await desk.send('Three');
    released.resolve();
    await left;
    expect(refusal.message).toMatch(/too many/);
  });

  test('a caller who left before they were known holds nothing', async () => {
    const desk = await serve([call('lookUp')], { tools: [tool('lookUp', 'read', never)] });
    await Promise.race([
      direct(desk, { message: message('Go') }, { signal: AbortSignal.abort() }),
      pause(500),
    ]);
    expect(desk.handler.openContexts()).toBe(0);
  });

  test('open requests cannot hold every context, and shut others out', async () => {
    const reply = ({ messages }) => (/^Wait/.test(messages.at(-1).content) ? call('lookUp') : 'Done.');
    const tools = [tool('lookUp', 'read', never)];
    const desk = await serve(reply, { tools, maxTasksPerCaller: 1, maxOpenContexts: 21 });
    const ids = [];
    while (ids.length < 20) ids.push((await desk.send('Hello')).id);
    const statuses = [];
    for (const referenceTaskIds of [ids.slice(0, 10), ids.slice(10)]) {
      const params = { message: message('Wait', { messageId: 'same', referenceTaskIds }) };
      statuses.push((await direct(desk, params, { method: 'SendStreamingMessage' })).status);
    }
    expect((await desk.send('Hello', { as: 'seller:east' })).status?.state).toBe('TASK_STATE_COMPLETED');
    expect(statuses).toEqual([200, 429]);
  });

  test('an `agent` function that throws something other than an Error fails only its request', async () => {
    const agent = () => {
      throw { message: 'No plan' };
    };
    const desk = await serve([], { agent });
    expect((await direct(desk, { message: message('Go') })).status).toBe(500);
    expect(desk.errors).toEqual(['No plan']);
  });
});
