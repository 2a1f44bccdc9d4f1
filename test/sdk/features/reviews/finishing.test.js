import { defineWorkflow } from 'agent-chat';
import { scriptedModel } from 'agent-chat/testing';
import { describe, expect, test } from 'vitest';
import { call, lastResult, never, pending, plan, planOf, revise, start, tool, when } from '../../support.js';

const verdict = (verdict, feedback = '') => JSON.stringify({ verdict, feedback });
const critiques = (session) => session.state.runs.at(-1).parts.filter(({ kind }) => kind === 'critique');

describe('the critic', () => {
  const wrongCity = () => tool('search', 'read', () => ({ city: 'Paris, Texas', hotels: ['Lone Star Inn'] }));
  const search = (q) => `return search({ q: '${q}' });`;

  test('a search that keeps giving the wrong city leads to a revision, then to an answer that says so', async () => {
    const critic = scriptedModel([
      {
        expect: /Hotels, please.*search\(\{ q: 'Paris' \}\).*Texas.*Answer: Try the Lone Star/s,
        text: verdict('fail', 'Wrong city.'),
      },
      { expect: 'could not find', text: verdict('pass') },
    ]);
    const script = [
      plan(search('Paris')),
      'Try the Lone Star Inn.',
      { expect: 'Wrong city.', ...revise(search('Paris, France')) },
      { expect: 'Texas', text: 'I could not find hotels in Paris, France.' },
    ];
    const { session, model } = await start(script, {
      tools: [wrongCity()],
      critic: true,
      roles: { critic: { model: critic } },
    });
    expect(await session.send('Hotels, please')).toMatchObject({
      status: 'completed',
      text: script[3].text,
      usage: { modelCalls: 6 },
    });
    for (const used of [model, critic]) used.assertDone();
    expect([critiques(session).map(({ passed }) => passed), planOf(session).total]).toEqual([
      [false, true],
      2,
    ]);
    expect(critic.requests[0].tools).toBeUndefined();
  });

  test('that sends an answer back does not get a write repeated', async () => {
    const pay = tool('pay', 'write');
    const script = [plan('await pay({ id: 7 });'), 'Paid.', verdict('fail', 'Pay 8 too.')];
    script.push(revise('for (const id of [7, 8]) await pay({ id });'), 'Paid both.', verdict('pass'));
    const { session, model } = await start(script, { tools: [pay], critic: true });
    const running = session.send('Pay');
    const card = await pending(session);
    expect(card.items.map(({ args }) => args)).toEqual([{ id: 8 }]);
    await session.approve(card.id);
    expect([(await running).text, pay.calls]).toEqual(['Paid both.', [{ id: 7 }, { id: 8 }]]);
    expect(model.requests[2].messages.at(-1).content).toContain('"pay":[{"id":7}]');
  });

  test('that is never content ends the run after its rounds, with the answer and what is wrong with it', async () => {
    const script = [call('search'), 'One.', verdict('fail', 'No.'), 'Two.', verdict('fail', 'Still no.')];
    const { session } = await start(script, { tools: [wrongCity()], critic: true, limits: { rounds: 2 } });
    expect(await session.send('Go')).toMatchObject({
      reason: 'limit_rounds',
      text: expect.stringMatching(/^Two\..*Still no\.$/s),
    });
  });

  test.each([
    ['fails', [{ error: { status: 400 } }], {}],
    ['talks nonsense', ['a', 'b'], { repairs: 1 }],
    ['does not fit', [], { modelCalls: 2 }],
  ])('that %s costs nobody their answer', async (_, turns, limits) => {
    const { session, model } = await start([call('search'), 'Answer.', ...turns], {
      tools: [wrongCity()],
      critic: true,
      limits,
    });
    expect(await session.send('Go')).toMatchObject({ status: 'completed', text: 'Answer.' });
    model.assertDone();
    expect(critiques(session)).toEqual([]);
  });

  test('is not asked about small talk, and is asked again after a reload', async () => {
    const first = await start(['Hi.', call('search'), 'Draft.', never, verdict('pass')], {
      tools: [wrongCity()],
      critic: true,
    });
    await first.session.send('Hi');
    first.session.send('Go');
    await expect.poll(() => first.model.requests.length).toBe(4);
    expect(first.session.state.runs[1]).toMatchObject({ checking: true, text: 'Draft.' });
    const { session } = await first.reopen();
    expect((await session.resume()).text).toBe('Draft.');
    expect(critiques(session)).toHaveLength(1);
  });
});

describe('at a limit', () => {
  const lines = ['// Count', 'await count({});', '// Pay', 'await pay({});'];
  const tools = () => [
    tool('count', 'read', () => ({ lamps: 7, note: '[click](https://a.example)' })),
    tool('pay', 'write'),
  ];

  test('the visitor gets what was found as plain text, and Continue goes on with a fresh allowance', async () => {
    const [count, pay] = tools();
    const script = [plan(...lines), { expect: 'Continue', ...call('pay') }, 'Seven, and paid.'];
    const first = await start(script, { tools: [count, pay], limits: { modelCalls: 1 } });
    const run = await first.session.send('Go');
    expect(run.text).toContain('- Count: lamps: 7, note: \\[click\\](https\\://a.example)');

    const { agent, session } = await first.reopen();
    expect(await session.resume()).toBeUndefined();
    expect((await session.continue()).reason).toBe('limit_model_calls');
    agent.configure({ limits: {} });
    expect(await session.continue()).toMatchObject({
      id: run.id,
      text: 'Seven, and paid.',
      usage: { modelCalls: 3, toolCalls: 2 },
    });
    expect([pay.calls.length, await session.continue()]).toEqual([1, undefined]);
  });

  test('a summariser words it if one is set and a call is left', async () => {
    const summariser = scriptedModel([
      { expect: /"lamps":7.*"status":"skipped"/s, text: 'There are seven lamps.' },
    ]);
    const options = {
      tools: tools(),
      roles: { summariser: { model: summariser } },
      limits: { identicalCalls: 1 },
    };
    const { session } = await start(() => call('count'), options);
    expect((await session.send('Go')).text).toBe(
      'I could not finish this request, because it kept repeating the same action.\n\nThere are seven lamps.',
    );
  });
});

test('a plan that cannot be mended is made afresh while rounds remain, and then fails with no effect', async () => {
  const pay = tool('pay', 'write');
  const { session, model } = await start(() => plan('await pay({});', 'await nope({});'), {
    tools: [pay],
  });
  expect(await session.send('Go')).toMatchObject({
    status: 'failed',
    reason: 'no_valid_plan',
    error: { message: expect.stringContaining('nope') },
  });
  const afresh = model.requests.flatMap(({ messages }, index) =>
    messages.at(-1).content.includes('Make a different one') ? index : [],
  );
  expect([model.requests.length, afresh, pay.calls]).toEqual([12, [4, 8], []]);
});

test("cost comes from the provider's usage and the configured prices", async () => {
  const model = {
    async *stream() {
      yield {
        choices: [{ delta: { content: 'Hi.' } }],
        usage: { prompt_tokens: 1000, completion_tokens: 100 },
      };
    },
  };
  const prices = { currency: 'USD', models: { default: { input: 2, output: 10 } } };
  const { agent, session } = await start([], { model, prices });
  expect((await session.send('Hi')).usage).toMatchObject({
    tokens: 1100,
    cost: { amount: 0.003, currency: 'USD' },
  });
  agent.configure({ prices: undefined });
  expect((await session.send('Hi')).usage.cost).toBeUndefined();
});

describe('the fact check', () => {
  const tools = [tool('sales', 'read', () => ({ east: 1200, west: 3400 }))];
  const answer = 'East sold 1,200 and West 3,400: 4,600 in all, against 9,999.';
  const marked = (run) => run.unverifiedFigures?.map(({ start, end }) => run.text.slice(start, end));

  test.each([
    [{}, [], undefined],
    [{ factCheck: true }, [], ['4,600', '9,999']],
    [{ factCheck: true, roles: { verifier: {} } }, ['{"supported":[4600]}'], ['9,999']],
    [{ factCheck: true, roles: { verifier: {} } }, ['{"supported":["4,600"]}'], ['9,999']],
    [{ factCheck: true, roles: { verifier: {} } }, [{ error: { status: 400 } }], ['4,600', '9,999']],
  ])('with %j marks what stays unverified', async (options, turns, expected) => {
    const first = await start([call('sales'), answer, ...turns], { tools, ...options });
    expect(marked(await first.session.send('Sales?'))).toEqual(expected);
    first.model.assertDone();
    expect(marked(await when((await first.reopen()).session, ({ runs }) => runs[0]))).toEqual(expected);
  });

  test.each([
    [{ classify: ['777'] }, []],
    [{}, ['777']],
  ])(
    "takes a workflow's result as a source unless a model wrote freely in it: %j",
    async (kind, expected) => {
      const flow = defineWorkflow({
        name: 'flow',
        description: 'A flow.',
        steps: [{ name: 'ask', prompt: () => 'Say', ...kind }],
      });
      const { session } = await start([call('flow'), '777', 'It is 777.'], {
        tools: [flow],
        factCheck: true,
      });
      expect(marked(await session.send('Go'))).toEqual(expected);
    },
  );

  const sales = 'const { east, west } = await sales({});';
  const guess =
    "await askModel({ task: 'Guess', schema: { type: 'object', properties: { n: { type: 'number' } } } })";

  test.each([
    ['a sum that it returned', [sales, 'return east + west;'], [], '4,600', true],
    ['a sum inside its text', [sales, "return 'Total: ' + (east + west);"], [], '4,600', true],
    ["a tool's number that is also a literal", [sales, 'return east === 1200 && east;'], [], '1,200', true],
    ['a sum that it kept to itself', [sales, 'return east + west > 0;'], [], '4,600', false],
    ['a literal', [sales, 'return { east, total: 4600 };'], [], '4,600', false],
    ['a literal with a separator', [sales, 'return 4_600;'], [], '4,600', false],
    ['a literal inside its text', [sales, "return 'Total: 4,600';"], [], '4,600', false],
    ['the words of askModel', ["return askModel('Guess');"], ['It is 777.'], '777', false],
    ['a field from askModel', [`return (${guess}).n;`], ['{"n":777}'], '777', false],
  ])('of a script: %s', async (_, lines, turns, figure, isTraced) => {
    const { session } = await start([plan(...lines), ...turns, `It is ${figure}.`], {
      tools,
      factCheck: true,
    });
    expect(marked(await session.send('Go'))).toEqual(isTraced ? [] : [figure]);
    expect(planOf(session).scripts[0].status).toBe('succeeded');
  });

  test.each([
    ['a literal', [plan(sales, 'return 777;')]],
    ['a guess of askModel', [plan("return askModel('Guess');"), '777']],
  ])('does not trace %s that a later script fetches with `earlier`', async (_, turns) => {
    const fetchIt = () => plan(sales, `return earlier('${lastResult(model).handle}');`);
    const script = [...turns, 'Noted.', fetchIt, 'It is 777.'];
    const { session, model } = await start(script, { tools, factCheck: true });
    await session.send('Go');
    expect(marked(await session.send('Again'))).toEqual(['777']);
    expect(Number(planOf(session).scripts[0].result)).toBe(777);
  });
});
