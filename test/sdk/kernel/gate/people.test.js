import { scriptedModel } from 'agent-chat/testing';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { call, callsOf, lastResult, pause, pending, plan, start, tool, when } from '../../support.js';

afterEach(() => vi.useRealTimers());

const gated = (name = 'pay', more = {}) => tool(name, 'write', undefined, { needsApproval: true, ...more });

describe('an approval', () => {
  test.each([
    [({ id, yuan }) => `Refund ¥${yuan} for order ${id}`, 'Refund ¥590 for order A-1002'],
    [undefined, 'Refund (id: A-1002, yuan: 590)'],
    [() => Promise.reject(new Error('Offline')), 'Refund (id: A-1002, yuan: 590)'],
  ])('says in plain words what will happen: case %#', async (describe, summary) => {
    const { session } = await start([call('refund', { id: 'A-1002', yuan: 590 })], {
      tools: [gated('refund', { describe })],
    });
    session.send('Go');
    expect(await pending(session)).toMatchObject({ summary, choices: ['approve', 'deny'] });
  });

  test.each([
    ['approve', [1, 2, 3]],
    ['deny', []],
  ])('is one card for a batch, also after a reload: %s', async (choice, paid) => {
    const pay = gated('pay', { describe: ({ n }) => `Pay ${n}`, needsApproval: ({ n }) => n > 1 });
    const first = await start([plan('for (const n of [1, 2, 3]) await pay({ n });'), 'Done.'], {
      tools: [pay],
    });
    first.session.send('Go');
    await pending(first.session);
    const { session } = await first.reopen();
    const [card, ...others] = session.state.pending;
    expect([card.items.map(({ summary }) => summary), others, pay.calls]).toEqual([
      ['Pay 2', 'Pay 3'],
      [],
      [],
    ]);
    await session.respond(card.id, choice);
    await session.resume();
    expect(pay.calls.map(({ n }) => n)).toEqual(paid);
  });

  test("can be given for the conversation where the owner allows, but not past the owner's own rule", async () => {
    const pay = gated('pay', { rememberApproval: true });
    const rules = [{ tool: 'pay', args: { n: { above: 100 } }, action: 'ask' }];
    const script = ({ messages }) =>
      messages.at(-1).role === 'user'
        ? call('pay', { n: Number.parseInt(messages.at(-1).content, 10) })
        : 'Paid.';
    const first = await start(script, { tools: [pay], rules });
    const running = first.session.send('1');
    await first.session.respond((await pending(first.session)).id, 'approve-always');
    await running;

    const { agent, session } = await first.reopen();
    await session.send('2');
    session.send('101');
    expect((await pending(session)).choices).toEqual(['approve', 'deny']);
    const other = await agent.newSession();
    other.send('3');
    await pending(other);
    expect(pay.calls).toEqual([{ n: 1 }, { n: 2 }]);
  });

  test('expires, also while the page is closed', async () => {
    vi.useFakeTimers({ toFake: ['Date', 'setTimeout', 'clearTimeout'] });
    const pay = gated();
    const first = await start([call('pay'), 'Expired.', call('pay'), 'Again.'], {
      tools: [pay],
      approvalTimeoutMs: 60_000,
    });
    const running = first.session.send('Go');
    expect((await pending(first.session)).expiresAt).toBe(Date.now() + 60_000);
    await vi.advanceTimersByTimeAsync(60_000);
    await running;
    expect(callsOf(first.session)[0]).toMatchObject({
      status: 'denied',
      error: { code: 'approval_expired' },
    });

    first.session.send('Go');
    const { id } = await pending(first.session);
    first.agent.close();
    vi.advanceTimersByTime(60_000);
    const { session } = await first.reopen();
    expect([await session.approve(id), pay.calls]).toEqual([false, []]);
  });
});

describe('a question', () => {
  const ask = call('ask_user', { question: 'Which colour?', choices: ['Red', 'Blue'] });
  const tools = [tool('a', 'read')];

  test('survives a reload, and takes a choice', async () => {
    const first = await start([ask, 'Blue it is.'], { tools });
    first.session.send('A lamp');
    const card = await pending(first.session, 'question');
    expect(card).toMatchObject({ question: 'Which colour?', choices: ['Red', 'Blue'] });
    const { session, model } = await first.reopen();
    await session.respond(card.id, 'Blue');
    await session.resume();
    expect(lastResult(model)).toBe('Blue');
    expect(session.state.runs[0].parts).toEqual([
      { kind: 'question', question: 'Which colour?', answer: 'Blue' },
    ]);
  });

  test('is answered by the next message, within the same run', async () => {
    const { session, model } = await start([ask, 'Green it is.'], { tools });
    const running = session.send('A lamp');
    await pending(session, 'question');
    expect(await session.send('绿色')).toEqual(await running);
    expect([lastResult(model), session.state.runs.length]).toEqual(['绿色', 1]);
  });

  test("of a script gives it the visitor's answer, also after a reload", async () => {
    const order = tool('order', 'write');
    const script = plan(
      "const colour = await askUser('Which colour?', ['Red', 'Blue']);",
      'await order({ colour });',
    );
    const first = await start([script, 'Ordered.'], { tools: [order] });
    first.session.send('A lamp');
    const card = await pending(first.session, 'question');
    expect(card).toMatchObject({ question: 'Which colour?', choices: ['Red', 'Blue'] });
    const { session } = await first.reopen();
    await session.respond(card.id, 'Blue');
    await session.resume();
    expect(order.calls).toEqual([{ colour: 'Blue' }]);
  });

  test('that is malformed, or switched off, is not asked', async () => {
    const malformed = await start([call('ask_user', { text: 'Hm?' }), 'Sorry.'], { tools });
    await malformed.session.send('Go');
    expect(lastResult(malformed.model).error).toContain('question: is required');
    const off = await start([ask, 'Sorry.'], { tools, questions: false });
    await off.session.send('Go');
    expect(lastResult(off.model).error).toContain('no tool "ask_user"');
  });
});

describe('an outside approver', () => {
  const script = ({ messages }) => {
    const { role, content } = messages.at(-1);
    if (role === 'tool') return `Outcome: ${content.split('\n')[0]}`;
    return content.startsWith('Pay') ? call('pay', { n: 5 }) : 'Chatting.';
  };
  async function ask(options = {}) {
    const desk = { sent: [], cancelled: [], decision: undefined };
    const approver = {
      send: (request) => desk.sent.push(request),
      cancel: (request) => desk.cancelled.push(request),
      check: async () => desk.decision,
      intervalMs: 5,
    };
    const pay = gated('pay', { needsApproval: 'outside' });
    const opened = await start(script, { tools: [pay], approver, ...options });
    const running = opened.session.send('Pay');
    const card = await pending(opened.session, 'outside-approval');
    return { ...opened, desk, pay, running, card };
  }
  const ended = (session, index = 0) =>
    when(session, ({ runs }) => runs[index].status === 'completed' && runs[index]);

  test('decides while the visitor chats and reloads, and the wait is never old', async () => {
    vi.useFakeTimers({ toFake: ['Date'] });
    const { session: first, model, reopen, agent, desk, pay, card } = await ask();
    await expect(first.approve(card.id)).rejects.toThrow('takes one of: withdraw');
    expect((await first.send('Hello')).text).toBe('Chatting.');
    expect(lastResult(model).status).toBe('waiting for approval');
    expect((await first.send('Pay, I said')).text).toContain('already waiting for approval');
    agent.close();
    vi.advanceTimersByTime(86_400_000);

    const { session } = await reopen();
    await pause(100);
    expect([session.state.pending, session.state.runs[0].status, pay.calls]).toEqual([[card], 'waiting', []]);
    desk.decision = { approved: true };
    expect((await ended(session)).text).toBe('Outcome: "ok"');
    expect([pay.calls, desk.cancelled, session.state.currentRunId]).toEqual([[{ n: 5 }], [], card.runId]);
    expect(desk.sent).toEqual([
      {
        id: card.id,
        sessionId: session.id,
        runId: card.runId,
        tool: 'pay',
        summary: 'Pay (n: 5)',
        items: [{ args: { n: 5 }, summary: 'Pay (n: 5)' }],
      },
    ]);
  });

  test('an approved run waits for the one that is running, which Stop then stops alone', async () => {
    const hanging = (request) =>
      request.messages.at(-1).content.startsWith('Slow') ? new Promise(() => {}) : script(request);
    const { session, desk, pay, running } = await ask({ model: scriptedModel(hanging) });
    const slow = session.send('Slow');
    await when(session, ({ runs }) => runs[1]?.status === 'running');
    desk.decision = { approved: true };
    await when(session, ({ runs }) => runs[0].status === 'queued');
    expect(pay.calls).toEqual([]);
    await session.stop();
    expect([(await slow).status, (await running).status, pay.calls.length]).toEqual([
      'stopped',
      'completed',
      1,
    ]);
  });

  test.each([
    [
      'a refusal',
      ({ desk }) => Object.assign(desk, { decision: { approved: false, reason: 'Too much' } }),
      'The approver declined: Too much',
      {},
    ],
    ['withdrawal', ({ session, card }) => session.respond(card.id, 'withdraw'), 'withdrew', {}],
    [
      'expiry, and nothing but true approves',
      ({ desk }) => Object.assign(desk, { decision: { approved: 'yes' } }),
      'in time',
      { approvalTimeoutMs: 300 },
    ],
  ])('%s runs nothing', async (_, act, words, options) => {
    const asked = await ask(options);
    await act(asked);
    expect([(await asked.running).text, asked.pay.calls]).toEqual([expect.stringContaining(words), []]);
  });

  test.each([
    ['withdrawn', ({ session }, card) => session.respond(card.id, 'withdraw'), ['completed']],
    ['stopped', ({ session }) => session.stop(), ['stopped']],
    ['deleted', ({ agent, session }) => agent.deleteSession(session.id), ['stopped']],
  ])('hears of a request that is %s after a reload, and the owner of its end', async (_, act, ends) => {
    const { session, reopen, desk, card } = await ask();
    await session.send('Hello');
    const page = await reopen();
    const heard = [];
    page.agent.on('run-end', ({ status }) => heard.push(status));
    await act(page, card);
    await expect.poll(() => [desk.cancelled, heard], { timeout: 10_000 }).toEqual([desk.sent, ends]);
  });

  test('that cannot be reached fails the run, and Retry sends the same request', async () => {
    const send = vi.fn(() => new Response(null, { status: 503 }));
    const check = vi.fn(() => ({ approved: true })).mockRejectedValueOnce(new Error('Blip'));
    const { session, running, pay } = await ask({ approver: { send, check, intervalMs: 5 } });
    expect(await running).toMatchObject({ status: 'failed', reason: 'approver_failed' });
    send.mockReturnValue(new Response(null));
    expect([(await session.resume()).status, pay.calls.length]).toEqual(['completed', 1]);
    expect(send.mock.calls.at(-1)).toEqual(send.mock.calls[0]);
  });

  test('that is not set refuses the call', async () => {
    const pay = gated('pay', { needsApproval: 'outside' });
    const { session } = await start(script, { tools: [pay] });
    expect([(await session.send('Pay')).text, pay.calls]).toEqual([
      expect.stringContaining('no approver is set'),
      [],
    ]);
  });
});
