import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { estimateTokens } from '../../../../src/sdk/kernel/turn/prompt/shorten.ts';
import { answer, delta, done, entries, event, named, serve } from '../../model/endpoint.js';
import { call, plan, start, tool, when } from '../../support.js';

const extendsLast = (request, index, requests) => {
  const { messages = [], tools = request.tools } = requests[index - 1] ?? {};
  const start = [request.tools, request.messages.slice(0, messages.length)];
  return JSON.stringify(start) === JSON.stringify([tools, messages]);
};
const misses = ({ requests }) => requests.flatMap((...each) => (extendsLast(...each) ? [] : each[1]));
const textOf = ({ messages }) => messages.map(({ content }) => content).join('\n');
const count = (request, words) => textOf(request).split(words).length - 1;
const lastPage = (request) =>
  textOf(request)
    .match(/^Page: (?!as before).*/gm)
    ?.at(-1);

describe('each request extends the last', () => {
  const replies = {
    answer: [],
    read: [call('look')],
    reasoned: [{ ...call('look', { deep: true }), reasoning: `Let me think. ${[...Array(700).keys()]}` }],
    failing: [call('broken')],
    script: [plan('const found = await look({});', 'await pay({ id: found.id });', 'return found;')],
    invalid: [plan('await nothing({});'), plan('return await look({});')],
    denied: [call('erase')],
    moved: [call('open'), call('look')],
    question: [call('ask_user', { question: 'Which?' })],
    stopped: [call('erase', { stop: true })],
  };
  const message = fc.record({
    kind: fc.constantFrom(...Object.keys(replies)),
    page: fc.constantFrom(null, { order: 1 }, { order: 2 }, { notes: 'A long page. '.repeat(200) }),
    reloads: fc.boolean(),
    hasFile: fc.boolean(),
  });

  test('whatever the run does, as the page and the time change, and across reloads', async () => {
    vi.useFakeTimers({ toFake: ['Date'], now: new Date('2027-03-01T23:50:00Z') });
    onTestFinished(() => vi.useRealTimers());
    const holds = async (messages) => {
      let [page, queue, id] = [null, [], 0];
      const tools = [
        tool('look', 'read', () => ({ id: ++id })),
        tool('broken', 'read', () => Promise.reject(new Error('No such order'))),
        tool('pay', 'write'),
        tool('erase', 'write', undefined, { needsApproval: true }),
        tool('open', 'read', () => (page = { order: ++id })),
      ];
      const reply = () => {
        vi.setSystemTime(Date.now() + 61_000);
        return queue.shift() ?? 'Done.';
      };
      const limits = { runTimeoutMs: 3_600_000 };
      let tab = await start(reply, { tools, limits, context: () => page });
      for (const { kind, reloads, hasFile, ...shown } of messages) {
        if (reloads) tab = await tab.reopen();
        [page, queue] = [shown.page, [...replies[kind]]];
        const { session } = tab;
        const attachments = hasFile ? [{ kind: 'text', name: 'a.csv', text: 'id\n1' }] : [];
        const run = session.send(`Do the ${kind} thing`, { attachments });
        if (['denied', 'question', 'stopped'].includes(kind)) {
          const card = await when(session, ({ pending }) => pending[0]);
          if (kind === 'stopped') await session.stop();
          else await session.respond(card.id, kind === 'denied' ? { choice: 'deny' } : 'It');
        }
        expect((await run).status).toBe(kind === 'stopped' ? 'stopped' : 'completed');
      }
      expect(misses(tab.model)).toEqual([]);
    };
    await fc.assert(fc.asyncProperty(fc.array(message, { minLength: 2, maxLength: 6 }), holds), {
      seed: 15,
      numRuns: 60,
    });
  });

  test('also after a reply that was discarded, and after a request that failed', async () => {
    const script = ['<tool_call>{"name": "look"', call('look'), { error: { status: 400 } }, 'Done.'];
    const { session, model } = await start(script, { tools: [tool('look', 'read')] });
    expect((await session.send('One')).status).toBe('failed');
    await session.send('Two');
    // The second request takes the place of the first.
    expect([model.requests.length, misses(model)]).toEqual([4, [1]]);
  });

  test('past the threshold, most still do', async () => {
    let order = 0;
    const options = { historyTokens: 8000, context: () => ({ order: ++order >> 1 }) };
    const { session, model } = await start(() => 'A short answer. '.repeat(3), options);
    for (let number = 0; number < 300; number++) await session.send(`Question ${number}`);
    expect(misses(model).length).toBeLessThan(model.requests.length / 6);
    for (const { messages } of model.requests) expect(estimateTokens(messages.slice(1))).toBeLessThan(8150);
  });
});

describe('the status notes that stay in the history', () => {
  test('tell a long page once, and again when it changes or has gone out of sight', async () => {
    let page = 'First page. '.repeat(100);
    const { session, model } = await start(() => 'Fine. '.repeat(3), {
      context: () => page,
      historyTokens: 2000,
    });
    for (const text of ['One', 'Two', 'Three']) await session.send(text);
    expect(count(model.requests[2], page)).toBe(1);
    page = 'Second page. '.repeat(100);
    for (let number = 0; number < 80; number++) {
      await session.send('More');
      expect(lastPage(model.requests.at(-1))).toBe(`Page: ${page}`);
    }
  });

  test('never leave an earlier page standing', async () => {
    let page = { customer: 11 };
    const { session, model } = await start(() => 'Fine.', { context: () => page });
    await session.send('Who is this?');
    page = null;
    await session.send('Unsubscribe this customer');
    expect(model.requests.map(lastPage)).toEqual(['Page: {"customer":11}', 'Page: (nothing)']);
  });

  test('give the time at each call, and the page and the ranges once in a run', async () => {
    const options = { tools: [tool('look', 'read')], planning: 'never', context: { order: 7 } };
    const { session, model } = await start([call('look'), call('look', { again: true }), 'Done.'], options);
    await session.send('Look');
    const told = ['Today: ', 'Page: ', 'This month: '].map((words) => count(model.requests[2], words));
    expect(told).toEqual([3, 1, 1]);
  });
});

describe('cached input', () => {
  const usage = (prompt_tokens_details) =>
    event({
      choices: [],
      usage: { prompt_tokens: 1000, completion_tokens: 100, total_tokens: 1100, prompt_tokens_details },
    });
  const replies = [
    entries(named('a', 0, '{}')) + delta({}, 'tool_calls') + usage({ cache_write_tokens: 900 }) + done,
    delta({ content: 'Done.' }, 'stop') + usage({ cached_tokens: 900 }) + done,
    answer('Again.'),
  ];

  test.each([
    [{ input: 2, output: 10, cachedInput: 0.2, cacheWrite: 2.5 }, 2 * (200 + 1000) + 2250 + 180],
    [{ input: 2, output: 10, cachedInput: 0 }, 2 * (200 + 1000) + 1800],
    [{ input: 2, output: 10 }, 2 * (2000 + 1000)],
  ])('is counted, and priced at %j', async (price, millionths) => {
    const prices = { currency: 'USD', models: { default: price } };
    const { session, reopen } = await serve(replies, { tools: [tool('f', 'read')], prices });
    const { usage } = await session.send('Go');
    expect(usage).toMatchObject({ tokens: 2200, cachedInputTokens: 900 });
    expect(usage.cost.amount * 1e6).toBeCloseTo(millionths);
    expect((await session.send('More')).usage).not.toHaveProperty('cachedInputTokens');
    expect((await reopen()).session.state.runs[0].usage).toEqual(usage);
  });

  test('a price that is no number is refused', async () => {
    const prices = { currency: 'USD', models: { default: { input: 2, output: 10, cachedInput: '0.2' } } };
    await expect(start([], { prices })).rejects.toThrow(/prices/);
  });
});
