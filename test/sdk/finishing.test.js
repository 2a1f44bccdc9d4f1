import { defineWorkflow } from 'agent-chat';
import { scriptedModel } from 'agent-chat/testing';
import { describe, expect, test } from 'vitest';
import { call, never, plan, planOf, revise, start, tool, when } from './support.js';

const verdict = (verdict, feedback = '') => JSON.stringify({ verdict, feedback });
const critiques = (session) => session.state.runs.at(-1).parts.filter(({ kind }) => kind === 'critique');

describe('the critic', () => {
  const wrongCity = () => tool('search', 'read', () => ({ city: 'Paris, Texas', hotels: ['Lone Star Inn'] }));
  const search = (id, q) => ({ id, tool: 'search', args: { q }, expectedOutput: 'Hotels in Paris, France' });

  test('a search that keeps giving the wrong city leads to a revision, then to an answer that says so', async () => {
    const critic = scriptedModel([
      {
        expect: /Hotels, please.*Expected: Hotels in Paris, France.*Texas.*Answer: Try the Lone Star/s,
        text: verdict('fail', 'Wrong city.'),
      },
      { expect: 'could not find', text: verdict('pass') },
    ]);
    const script = [
      plan(search('s1', 'Paris')),
      'Try the Lone Star Inn.',
      { expect: 'Wrong city.', ...revise(search('s2', 'Paris, France')) },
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
  const steps = [
    { id: 's1', title: 'Count', tool: 'count' },
    { id: 's2', title: 'Pay', tool: 'pay' },
  ];
  const tools = () => [
    tool('count', 'read', () => ({ lamps: 7, note: '[click](https://a.example)' })),
    tool('pay', 'write'),
  ];

  test('the visitor gets what was found as plain text, and Continue goes on with a fresh allowance', async () => {
    const [count, pay] = tools();
    const script = [plan(...steps), { expect: 'Continue', ...call('pay') }, 'Seven, and paid.'];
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
  const { session, model } = await start(() => plan({ id: 's1', tool: 'pay' }, { id: 's2', tool: 'nope' }), {
    tools: [pay],
  });
  expect(await session.send('Go')).toMatchObject({
    status: 'failed',
    reason: 'no_valid_plan',
    error: { message: expect.stringContaining('"nope"') },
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

  test("takes no model's word as a source", async () => {
    const script = [plan({ id: 's1', instruction: 'Guess' }), 'It is 777.', 'It is 777.'];
    const { session } = await start(script, { tools, factCheck: true });
    expect(marked(await session.send('Go'))).toEqual(['777']);
  });
});
