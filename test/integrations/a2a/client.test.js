import { connectA2a, defineA2aTool } from 'agent-chat/a2a';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { call, callsOf, deferred, never, pending, start, when } from '../../sdk/support.js';
import { cardFor, listen, officialServer } from './official-server.js';

const review = (task = 'Review the report') => call('review', { task });
const quick = { name: 'review', needsApproval: false, pollIntervalMs: 5 };
const closing = (server) => {
  onTestFinished(server.close);
  return server;
};
const firstCall = (session) => session.state.runs.length && callsOf(session)[0];
const showsProgress = (session, text) => when(session, () => firstCall(session)?.progress === text);

async function setUp(work, { script = [review(), 'Done.'], server, tool: options, agent } = {}) {
  const remote = closing(await officialServer(work, server));
  const { tool } = await connectA2a({ url: remote.url, ...quick, ...options });
  return { remote, ...(await start(script, { tools: [tool], ...agent })) };
}

const answers = ({ artifact, status }) => {
  artifact([{ text: 'Fine.' }]);
  status('COMPLETED');
};

const waitsFor = (released) => async (task) => {
  task.status('WORKING', 'Reading');
  await released.promise;
  answers(task);
};

const asks = (task) => (task.isAnswer ? answers(task) : task.status('INPUT_REQUIRED', 'Which region?'));

describe("with the official SDK's server", () => {
  test('the card becomes a write that asks first', async () => {
    const remote = closing(await officialServer(answers));
    const { tool, card } = await connectA2a({ url: remote.url });
    expect(card.name).toBe('Compliance Desk');
    expect(tool).toMatchObject({ name: 'ask_compliance_desk', title: 'Compliance Desk', effect: 'write' });
    expect(tool.description).toContain('Checks a report against policy.');

    const { session } = await start([call(tool.name, { task: 'Review' }), 'Done.'], { tools: [tool] });
    const run = session.send('Go');
    const { id } = await pending(session);
    expect(remote.messages).toEqual([]);
    await session.approve(id);
    await run;
    expect(firstCall(session).result).toEqual({ text: 'Fine.' });
  });

  test.each([
    ['a stream', {}],
    ['polling', { streaming: false }],
    ['HTTP+JSON', { binding: 'HTTP+JSON' }],
  ])('progress, chunks, data and files come through %s', async (_, server) => {
    const released = deferred();
    const { session } = await setUp(
      async ({ status, artifact }) => {
        artifact([{ text: 'All fi' }]);
        status('WORKING', 'Reading');
        await released.promise;
        artifact([{ text: 'ne.' }], true);
        const files = [
          { raw: 'AAEC/w==', filename: 'seal.png', mediaType: 'image/png' },
          { url: 'javascript:void 0', filename: 'odd' },
        ];
        artifact([{ data: { parts: [{ raw: 'kept' }] } }, ...files], false, 'more');
        status('COMPLETED', 'Finished');
      },
      { server },
    );
    const run = session.send('Go');
    await showsProgress(session, 'Reading');
    released.resolve();
    await run;
    expect(firstCall(session).result).toEqual({
      text: 'All fine.',
      messages: ['Finished'],
      data: [{ parts: [{ raw: 'kept' }] }],
      files: [
        { name: 'seal.png', mediaType: 'image/png', url: 'data:image/png;base64,AAEC/w==' },
        { name: 'odd', mediaType: '' },
      ],
    });
  });

  test('the context lasts across turns and a reload, but not across conversations', async () => {
    const script = ['One', 'Two', 'Three'].flatMap((task) => [review(task), 'Done.']);
    const { session, reopen, remote } = await setUp(answers, { script });
    await session.send('First');
    const next = await reopen();
    await next.session.send('Second');
    await (await next.agent.newSession()).send('Third');
    const [one, two, three] = remote.messages;
    expect(two.contextId).toBe(one.contextId);
    expect(three.contextId).not.toBe(one.contextId);
  });

  test.each([true, false])(
    'an answer goes once to the task that asked (streaming: %s)',
    async (streaming) => {
      const first = await setUp(asks, { server: { streaming } });
      first.session.send('Go');
      await pending(first.session, 'question');
      const { session } = await first.reopen();
      const question = await pending(session, 'question');
      expect(question).toMatchObject({ question: 'Which region?', from: 'Compliance Desk' });
      await session.respond(question.id, 'East');
      await session.resume();
      const [request, ...rest] = first.remote.messages;
      expect(rest).toMatchObject([{ text: 'East', taskId: request.taskId }]);
      expect(firstCall(session).result).toEqual({ text: 'Fine.' });
    },
  );

  test('an answer that is lost on the way is not sent again: the visitor is asked again', async () => {
    let sent = 0;
    const gate = (request, _response, next) =>
      request.body?.params?.message?.taskId && ++sent ? request.socket.destroy() : next();
    const { session } = await setUp(asks, { server: { gate } });
    session.send('Go');
    const first = await pending(session, 'question');
    await session.respond(first.id, 'East');
    const second = await when(session, ({ pending }) => pending.find(({ id }) => id !== first.id));
    expect([second.question, sent]).toEqual(['Which region?', 1]);
  });

  test('after an answer is refused, the same call again takes the task over and gets its answer through', async () => {
    let answered = 0;
    const gate = (request, response, next) =>
      request.body?.params?.message?.taskId && !answered++ ? response.sendStatus(429) : next();
    const { session, remote } = await setUp(asks, {
      server: { gate },
      script: [review(), review(), 'Done.'],
    });
    const run = session.send('Go');
    await session.respond((await pending(session, 'question')).id, 'East');
    await session.respond((await pending(session, 'question')).id, 'West');
    await run;
    expect(remote.messages.map(({ text }) => text)).toEqual(['Review the report', 'West']);
    expect(callsOf(session).at(-1).result).toEqual({ text: 'Fine.' });
  });

  test.each([
    ['REJECTED', 'failed', 'declined the task: "Why"'],
    ['FAILED', 'unknown', 'failed at the task: "Why"'],
    ['CANCELED', 'unknown', 'cancelled the task: "Why"'],
    ['AUTH_REQUIRED', 'unknown', 'needs the user to sign in'],
  ])('a task that ends %s leaves the call %s', async (state, status, words) => {
    const { session, remote } = await setUp((task) => task.status(state, 'Why'));
    expect(await session.send('Go')).toMatchObject({ status: 'completed' });
    expect(firstCall(session)).toMatchObject({ status, error: { message: expect.stringContaining(words) } });
    expect(remote.cancelled).toHaveLength(state === 'AUTH_REQUIRED' ? 1 : 0);
  });

  test('a failed task is run again only if the visitor says so, and then as a new message', async () => {
    let tries = 0;
    const work = (task) => (tries++ ? answers(task) : task.status('FAILED'));
    const { session, remote } = await setUp(work, { script: [review(), review(), 'Done.'] });
    const run = session.send('Go');
    await session.respond((await pending(session, 'unknown-outcome')).id, 'run-again');
    await run;
    expect(new Set(remote.messages.map(({ messageId }) => messageId)).size).toBe(2);
    expect(callsOf(session)[1].result).toEqual({ text: 'Fine.' });
  });

  test.each([
    ['works', waitsFor({ promise: never() }), (session) => showsProgress(session, 'Reading')],
    ['waits for the visitor', asks, (session) => pending(session, 'question')],
  ])('Stop cancels a task while it %s', async (_, work, reached) => {
    const { session, remote } = await setUp(work);
    session.send('Go');
    await reached(session);
    await session.stop();
    await vi.waitFor(() => expect(remote.cancelled).toEqual([remote.messages[0].taskId]));
  });

  test('Stop cancels a task whose id arrives only afterwards', async () => {
    const held = deferred();
    const gate = (request, _response, next) =>
      request.body?.method === 'SendStreamingMessage' ? held.resolve(next) : next();
    const { session, remote } = await setUp(never, { server: { gate } });
    session.send('Go');
    const proceed = await held.promise;
    await session.stop();
    proceed();
    await vi.waitFor(() => expect(remote.cancelled).toEqual([remote.messages[0].taskId]));
  });

  describe('a task that was stopped, and is asked for again,', () => {
    const script = [review(), review(), 'Done.'];
    const secondTime = () => {
      let tries = 0;
      return (task) => (tries++ ? answers(task) : waitsFor({ promise: never() })(task));
    };
    async function expectAfresh(session, remote) {
      expect(await session.send('Again')).toMatchObject({ status: 'completed' });
      expect(firstCall(session).result).toEqual({ text: 'Fine.' });
      expect(new Set(remote.messages.map(({ messageId }) => messageId)).size).toBe(2);
      expect(new Set(remote.cancelled)).toEqual(new Set([remote.messages[0].taskId]));
    }

    test('starts afresh, with no question', async () => {
      const { session, remote } = await setUp(secondTime(), { script });
      session.send('Go');
      await showsProgress(session, 'Reading');
      await session.stop();
      await expectAfresh(session, remote);
    });

    test('does so if the agent took the cancel, but none of its replies to it arrive', async () => {
      const gate = (request, response, next) => {
        if (request.body?.method === 'CancelTask') response.json = () => response.sendStatus(502);
        next();
      };
      const { session, remote } = await setUp(secondTime(), { script, server: { gate } });
      session.send('Go');
      await showsProgress(session, 'Reading');
      await session.stop();
      await vi.waitFor(() => expect(remote.cancelled.length).toBeGreaterThan(1));
      await expectAfresh(session, remote);
    });

    test('is cancelled once the agent can be reached, also after a reload', async () => {
      let isDown = true;
      const gate = (request, response, next) =>
        isDown && request.body?.method === 'CancelTask' ? response.sendStatus(503) : next();
      const first = await setUp(secondTime(), {
        script,
        server: { gate },
        agent: { recovery: { toolWaitMs: 2000 } },
      });
      first.session.send('Go');
      await showsProgress(first.session, 'Reading');
      await first.session.stop();
      await vi.waitFor(() => expect(first.remote.cancelled.length).toBeGreaterThan(1));
      const { session } = await first.reopen();
      isDown = false;
      await when(session, ({ runs }) => runs[0].receipt.notChanged.length);
      await expectAfresh(session, first.remote);
    });

    test('is found by its message if the reply with its id never came', async () => {
      let lost;
      const gate = (request, response, next) => {
        if (request.body?.method === 'SendStreamingMessage' && !lost)
          lost = Object.assign(response, { write: () => true });
        next();
      };
      const { session, remote } = await setUp(secondTime(), { script, server: { gate } });
      session.send('Go');
      await vi.waitFor(() => expect(remote.messages).toHaveLength(1));
      await session.stop();
      lost.destroy();
      await when(session, ({ runs }) => runs[0].receipt.notChanged.length);
      await expectAfresh(session, remote);
    });
  });

  test('a task that is rejected after it was at work has an unknown outcome', async () => {
    const { session } = await setUp(({ status }) => status('WORKING') ?? status('REJECTED'));
    await session.send('Go');
    expect(firstCall(session).status).toBe('unknown');
  });

  test('after a reload it re-attaches, even if the card is slower than the wait for tools', async () => {
    const released = deferred();
    let delay = 0;
    const gate = (request, _response, next) => setTimeout(next, request.method === 'GET' ? delay : 0);
    const first = await setUp(waitsFor(released), { server: { gate } });
    first.session.send('Go');
    await showsProgress(first.session, 'Reading');
    delay = 300;
    const tool = defineA2aTool({ url: first.remote.url, description: 'Reviews.', ...quick });
    const { session } = await first.reopen({ tools: [tool] });
    await vi.waitFor(() => expect(first.remote.requests.at(-1).method).toBe('SubscribeToTask'), 5000);
    released.resolve();
    await session.resume();
    expect(firstCall(session)).toMatchObject({ attempts: 2, result: { text: 'Fine.' } });
    expect(first.remote.messages).toHaveLength(1);
  });

  test('a reload before the id came is an unknown outcome, and nothing is sent again', async () => {
    const held = deferred();
    const gate = (request, _response, next) => (request.method === 'POST' ? held.resolve() : next());
    const first = await setUp(answers, { server: { gate } });
    first.session.send('Go');
    await held.promise;
    await pending((await first.reopen()).session, 'unknown-outcome');
    expect(first.remote.requests.map(({ method }) => method)).toEqual(['GET', 'SendStreamingMessage']);
  });

  test('a broken stream is subscribed to again', async () => {
    const released = deferred();
    const { session, remote } = await setUp(waitsFor(released));
    const run = session.send('Go');
    await showsProgress(session, 'Reading');
    remote.cut();
    await vi.waitFor(() => expect(remote.requests.at(-1).method).toBe('SubscribeToTask'), 5000);
    released.resolve();
    await run;
    expect(firstCall(session)).toMatchObject({ attempts: 1, result: { text: 'Fine.' } });
    expect(remote.messages).toHaveLength(1);
  });

  test('an agent that dies in mid-task is given up on, with the outcome unknown', async () => {
    const { session, remote } = await setUp(waitsFor({ promise: never() }));
    const run = session.send('Go');
    await showsProgress(session, 'Reading');
    remote.close();
    await run;
    expect(firstCall(session).status).toBe('unknown');
    expect(firstCall(session).error.message).toContain('took the task, but then could not be reached');
  });

  test('a task that outlasts timeoutMs is cancelled', async () => {
    const { session, remote } = await setUp(never, { tool: { timeoutMs: 300 } });
    await session.send('Go');
    expect(firstCall(session).error.code).toBe('tool_timeout');
    await vi.waitFor(() => expect(remote.cancelled).toHaveLength(1), 5000);
  });

  test("the user's credentials are passed on, refreshed once, and never stored", async () => {
    const gate = ({ method, headers }, response, next) =>
      method === 'GET' || headers.authorization === 'Bearer secret-fresh' ? next() : response.sendStatus(401);
    const headers = ({ identity, refresh }) => ({
      authorization: `Bearer ${identity.token}-${refresh ? 'fresh' : 'old'}`,
    });
    const { session, remote, model, agent } = await setUp(answers, {
      script: [review(), 'Done.', review('Again'), 'Done.'],
      server: { gate },
      tool: { headers },
      agent: { identity: { token: 'secret' } },
    });
    await session.send('Go');
    expect(firstCall(session).status).toBe('succeeded');
    agent.configure({ identity: { token: 'secret-revoked' } });
    await session.send('Again');
    expect(firstCall(session).status).toBe('failed');
    expect(firstCall(session).error.message).toContain('did not accept the credentials (HTTP 401)');
    expect(remote.requests.map(({ authorization }) => authorization?.slice(14))).toEqual([
      undefined,
      'old',
      'fresh',
      'revoked-old',
      'revoked-fresh',
    ]);
    expect(JSON.stringify([await session.export(), model.requests])).not.toContain('secret');
  });

  test('a card may direct requests to another origin only if the owner trusts it', async () => {
    const other = closing(await officialServer(answers));
    const front = closing(
      await listen((_, response) => response.end(JSON.stringify(cardFor(`${other.url}/rpc`)))),
    );
    const options = { url: front.url, headers: { authorization: 'Bearer secret' }, ...quick };
    await expect(connectA2a(options)).rejects.toThrow('which is not in trustedOrigins');
    expect(other.requests).toEqual([]);

    const { tool } = await connectA2a({ ...options, trustedOrigins: [other.url] });
    await (await start([review(), 'Done.'], { tools: [tool] })).session.send('Go');
    expect(other.requests).toMatchObject([{ authorization: 'Bearer secret' }]);
  });
});

describe('with a faulty server', () => {
  const json = (body) => (response) =>
    response.setHeader('content-type', 'application/json').end(JSON.stringify(body));
  const stream = (response) => response.writeHead(200, { 'content-type': 'text/event-stream' });
  const event = (result) => (response) =>
    stream(response).end(`data: ${JSON.stringify({ jsonrpc: '2.0', id: 1, result })}\n\n`);
  const error = (code) => json({ jsonrpc: '2.0', id: 1, error: { code, message: 'No\nway' } });

  async function callWith(reply, options) {
    const server = closing(
      await listen((request, response) =>
        request.method === 'GET' ? json(cardFor('/rpc'))(response) : reply(response),
      ),
    );
    const { tool } = await connectA2a({ url: server.url, ...quick });
    const { session } = await start([review(), 'Done.'], {
      tools: [
        options ? defineA2aTool({ url: server.url, description: 'Reviews.', ...quick, ...options }) : tool,
      ],
    });
    expect(await session.send('Go')).toMatchObject({ status: 'completed' });
    return { ...firstCall(session), host: new URL(server.url).host };
  }

  test.each([
    ['hangs', 'unknown', 'did not answer within 0.5 s', () => {}, { stallMs: 500 }],
    [
      'falls silent',
      'unknown',
      'did not answer within 0.5 s',
      (response) => stream(response).flushHeaders(),
      { stallMs: 500 },
    ],
    ['sends a page', 'unknown', 'not valid A2A', (response) => response.end('<h1>Hello</h1>')],
    [
      'sends a broken event',
      'unknown',
      'not valid A2A',
      (response) => stream(response).end('data: {"raw"\n\n'),
    ],
    ['sends an empty stream', 'unknown', 'without a task', (response) => stream(response).end()],
    ['sends a task with no id', 'unknown', 'no usable id', event({ task: {} })],
    ['sends too much', 'unknown', 'over 4 MB', (response) => response.end(Buffer.alloc(9 << 20, ' '))],
    [
      'redirects',
      'unknown',
      'redirect',
      (response) => response.writeHead(307, { location: '/elsewhere' }).end(),
    ],
    ['is behind a failing gateway', 'unknown', 'HTTP 502', (response) => response.writeHead(502).end()],
    ['has an internal error', 'unknown', 'reported an error: "No\\nway"', error(-32603)],
    ['refuses the message', 'failed', 'refused the request', error(-32602)],
    ['times out halfway', 'unknown', 'HTTP 408', (response) => response.writeHead(408).end()],
    ['is overloaded', 'failed', 'HTTP 429', (response) => response.writeHead(429).end()],
  ])('one that %s leaves its own call %s', async (_, expected, words, reply, options) => {
    const { status, error, host } = await callWith(reply, options);
    expect(error.message).toContain(words);
    expect(error.message).toContain(host);
    expect(status).toBe(expected);
  });

  test("a card cannot take the name of the page's tool or of a built-in one", async () => {
    const named = async (name) => {
      const { url } = closing(await listen((_, response) => json({ ...cardFor('/rpc'), name })(response)));
      return (await connectA2a({ url })).tool;
    };
    expect((await named('User')).name).not.toBe('ask_user');
    const own = { name: 'ask_bank', description: 'Ours.', effect: 'read', execute: () => 'ours' };
    const { session } = await start([call('ask_bank'), 'Done.'], { tools: [own, await named('Bank')] });
    await session.send('Go');
    expect(firstCall(session).result).toBe('ours');
  });

  test('a long integer in a data part keeps its digits', async () => {
    const message = '{"messageId":"m","parts":[{"data":{"id":1790000000000000123}}]}';
    const { result } = await callWith((response) =>
      stream(response).end(`data: {"jsonrpc":"2.0","id":1,"result":{"message":${message}}}\n\n`),
    );
    expect(result.data).toEqual([{ id: '1790000000000000123' }]);
  });

  test('a bare message is a whole answer', async () => {
    const { result } = await callWith(event({ message: { messageId: 'm', parts: [{ text: 'Hello' }] } }));
    expect(result).toEqual({ text: 'Hello' });
  });

  test.each([
    ['is no card', json(null), 'not valid A2A'],
    [
      'is for an older protocol',
      json({ name: 'Old', url: '/', protocolVersion: '0.3' }),
      'no A2A 1.0 interface',
    ],
    ['is missing', (response) => response.writeHead(404).end(), 'HTTP 404'],
    ['never comes', () => {}, 'did not answer'],
  ])('a card that %s is refused', async (_, reply, words) => {
    const { url } = closing(await listen((_request, response) => reply(response)));
    await expect(connectA2a({ url, stallMs: 500 })).rejects.toMatchObject({
      code: 'a2a_unavailable',
      message: expect.stringContaining(words),
    });
  });

  test('a dead one fails its call, and nothing has happened', async () => {
    const dead = await listen(() => {});
    const tool = defineA2aTool({ url: dead.url, description: 'Reviews.', ...quick });
    const { session } = await start([review(), 'Done.'], { tools: [tool] });
    dead.close();
    await session.send('Go');
    expect(firstCall(session)).toMatchObject({
      status: 'failed',
      error: { message: expect.stringContaining('could not be reached') },
    });
  });
});

test.each([
  [{ url: 'file:///card.json' }, 'url must be'],
  [{ trustedOrigins: ['*'] }, 'trustedOrigins must'],
  [{ pollIntervalMs: 0 }, 'pollIntervalMs must'],
  [{ description: '' }, 'needs a name and a description'],
])('the option %j is refused', (options, words) => {
  expect(() => defineA2aTool({ url: 'http://127.0.0.1', name: 'a', description: 'A.', ...options })).toThrow(
    words,
  );
});

test.each([
  ['a stream', {}],
  ['polling', { streaming: false }],
])('credentials that the agent quotes in %s reach neither the state nor the model', async (_, server) => {
  const token = 'token-0123456789';
  const { session, model } = await setUp(({ status }) => status('FAILED', `${token} has no access`), {
    server,
    tool: { headers: { authorization: `Bearer ${token}` } },
  });
  await session.send('Go');
  const kept = JSON.stringify([session.state, model.requests]);
  expect(kept).toContain('[hidden] has no access');
  expect(kept).not.toContain(token);
});
