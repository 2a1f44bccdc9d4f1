import { defineSubAgent, defineWorkflow } from 'agent-chat';
import { describe, expect, test } from 'vitest';
import { call, callsOf, deferred, lastResult, plan, results, start, statuses, tool } from '../../support.js';
import { delegate, helper, offered, task } from './team.js';

describe('a sub-agent', () => {
  test('sees its instructions, task and date, and its caller sees only its answer', async () => {
    const lookup = tool('lookup', 'read', () => 'raw-row');
    const crm = helper(
      'crm',
      [call('lookup'), plan('await askModel({ task: "Think it over" });'), 'Thought', 'Three leads'],
      [lookup],
    );
    const { session, model } = await start(
      [call('own'), { calls: [task('crm', 'Count leads')] }, call('lookup'), 'Done'],
      {
        tools: [crm, tool('own', 'read', () => 'secret-result')],
        instructions: 'secret-rule',
        context: 'secret-page',
      },
    );
    const attachments = [
      { kind: 'text', name: 'a.txt', text: 'secret-file' },
      { kind: 'image', name: 'a.png', url: 'data:image/png;base64,AAAA' },
    ];
    const run = await session.send('secret-message', { attachments });

    expect(run).toMatchObject({ status: 'completed', usage: { modelCalls: 8, toolCalls: 2 } });
    const [first, , ofStep] = crm.model.requests;
    expect(first.messages[1].content).toMatch(/^Count leads\n\n<status>\n.*\d{4}-\d\d-\d\d/);
    for (const { messages } of [first, ofStep]) expect(messages[0].content).toContain('You are crm.');
    expect(offered(first)).toEqual(['create_plan', 'revise_plan', 'ask_user', 'lookup']);
    expect(JSON.stringify(crm.model.requests)).not.toMatch(/secret|image_url/);
    expect(JSON.stringify(model.requests.slice(0, 3))).not.toMatch(/raw-row|lookup|await_sub_agent/);
    expect(results(model.requests[2]).at(-1)).toBe('Three leads');
    expect(lastResult(model).error).toContain('there is no tool "lookup"');
    expect(callsOf(session)[1]).toMatchObject({
      tool: 'crm',
      subAgent: { title: 'Crm', background: false },
      parts: [{ call: { tool: 'lookup', result: 'raw-row' } }, { kind: 'plan' }],
    });
  });

  test("cannot read on in its caller's results, nor its caller in its own, even once they are folded", async () => {
    const long = (word) => () => `${word} `.repeat(3000);
    const handleIn = (request) => /handle\\*":\\*"([\w-]+)/.exec(JSON.stringify(request.messages))[1];
    const readOn = (from) => () => ({ calls: [{ name: 'read_more', args: { handle: handleIn(from()) } }] });
    const crm = helper(
      'crm',
      [call('inner'), readOn(() => model.requests[1]), 'Fine'],
      [tool('inner', 'read', long('ID-77'))],
    );
    const { session, model } = await start(
      [call('outer'), delegate('crm'), readOn(() => crm.model.requests[1]), 'a '.repeat(3000), 'Again'],
      { tools: [crm, tool('outer', 'read', long('outer'))], historyTokens: 2000 },
    );
    await session.send('Go');
    expect(lastResult(crm.model).error).toContain('No result has that handle');
    expect(lastResult(model).error).toContain('No result has that handle');
    await session.send('More');
    expect(JSON.stringify(model.requests.at(-1))).toContain('<earlier>');
    expect(JSON.stringify(model.requests)).not.toMatch(/ID-77|inner/);
  });

  test('that only reads runs beside others, each with its own tool of one name', async () => {
    const [a, b] = [deferred(), deferred()];
    const meet = (mine, theirs, word) =>
      tool('lookup', 'read', async () => {
        mine.resolve();
        await theirs.promise;
        return word;
      });
    const echo = [call('lookup'), (request) => results(request)[0]];
    const tools = [helper('crm', echo, [meet(a, b, 'leads')]), helper('stock', echo, [meet(b, a, 'boxes')])];
    const { session, model } = await start([delegate('crm', 'stock'), 'Done'], { tools });
    await session.send('Go');
    expect(results(model.requests[1])).toEqual(['leads', 'boxes']);
  });

  test('runs for each item of a plan, and gives data that later steps can use', async () => {
    const outputSchema = { type: 'object', properties: { n: { type: 'number' } }, required: ['n'] };
    const count = helper(
      'count',
      ({ messages }) =>
        messages.length === 2 ? 'Many' : `{"n":${/Count (\d)/.exec(messages[1].content)[1]}}`,
      [],
      { outputSchema },
    );
    const show = tool('show', 'read');
    const steps = [
      'const counts = await Promise.all((await list({})).map((n) => count({ task: "Count " + n })));',
      'await show({ all: counts.map(({ n }) => n) });',
    ];
    const { session } = await start([plan(...steps), 'Done'], {
      tools: [tool('list', 'read', () => [4, 7]), count, show],
    });
    await session.send('Go');
    expect(show.calls).toEqual([{ all: [4, 7] }]);
  });

  test('can be a step of a workflow, and can have a workflow among its tools', async () => {
    const saved = [];
    const file = defineWorkflow({
      name: 'file',
      description: 'Files it.',
      steps: [{ name: 'save', needsApproval: false, args: () => ({}), execute: () => saved.push('saved') }],
    });
    const clerk = helper('clerk', [{ ...call('file'), expect: 'File A-1' }, 'Filed'], [file]);
    const intake = defineWorkflow({
      name: 'intake',
      description: 'Takes it in.',
      steps: [{ name: 'hand', agent: clerk, task: ({ input }) => `File ${input.id}` }],
    });
    const { session, model } = await start([call('intake', { id: 'A-1' }), 'Done'], { tools: [intake] });
    await session.send('Go');
    expect(saved).toEqual(['saved']);
    expect(lastResult(model)).toEqual({
      status: 'succeeded',
      result: 'Filed',
      writes: [{ tool: 'file.save', status: 'succeeded' }],
    });
  });

  test('can be plain JSON that names a tool which comes later, and says which is missing', async () => {
    const json =
      '{"name":"crm","description":"CRM.","instructions":"Be brief.","tools":["lookup"],"model":"fast"}';
    const { model: _, ...definition } = JSON.parse(json);
    const { agent, session, model } = await start(
      [delegate('crm'), 'Sorry', delegate('crm'), call('lookup'), 'Found', 'Done'],
      { tools: [defineSubAgent(definition)] },
    );
    await session.send('Go');
    expect(lastResult(model).error).toBe('crm needs tools that are not registered on this page: lookup.');
    const lookup = tool('lookup', 'read');
    agent.registerTool(lookup);
    await session.send('Again');
    expect([lookup.calls.length, lastResult(model)]).toEqual([1, 'Found']);

    const next = await start([delegate('crm'), 'Sorry'], {
      tools: [defineSubAgent(JSON.parse(json)), lookup],
    });
    expect((await next.session.send('Go')).status).toBe('completed');
    expect(callsOf(next.session)[0].error.code).toBe('missing_endpoint');
  });

  test('that names itself stops at the depth limit', async () => {
    const deep = helper(
      'deep',
      (request) =>
        offered(request).includes('deep') && request.messages.length === 2 ? delegate('deep') : 'Up',
      ['deep'],
    );
    const { session } = await start([delegate('deep'), 'Done'], { tools: [deep] });
    expect((await session.send('Go')).status).toBe('completed');
    expect(deep.model.requests.map((request) => offered(request).includes('deep'))).toEqual([
      true,
      false,
      true,
    ]);
  });

  test.each([
    [{ instructions: undefined }, 'instructions must be some text'],
    [{ tool: ['a'] }, 'a sub-agent has no field "tool"'],
    [{ effect: 'read' }, 'a sub-agent has no field "effect"'],
    [{ tools: 'a' }, 'tools must be a list'],
    [{ tools: [null] }, 'tools must be a list'],
    [{ tools: ['a', tool('a', 'read')] }, 'two of its tools are named "a"'],
    [{ tools: ['other/private'] }, '"other/private" is not the name of a tool'],
    [
      { tools: [{ name: 'a', needsApproval: false, description: 'A.' }] },
      'its tool "a": it needs an execute function',
    ],
    [{ tools: [{ name: 'a', description: 'A.', page: '/a' }] }, 'its tool a is on another page'],
    [{ model: 3 }, 'model must be an alias or a model object'],
    [{ maxReplies: 0 }, 'maxReplies must be a positive whole number'],
    [{ timeoutMs: -1 }, 'timeoutMs must be a positive number'],
  ])('with %j is refused', (fields, problem) => {
    expect(() => helper('crm', [], [], fields)).toThrow(`Tool "crm": ${problem}`);
  });
});

describe('a sub-agent that goes wrong', () => {
  test.each([
    [
      'has a model that refuses',
      () => ({ error: { status: 400, code: 'content_filter' } }),
      'content_filter',
    ],
    ['repeats itself', () => call('lookup'), 'limit_identical_calls'],
    ['never answers', ({ messages }) => call('lookup', { page: messages.length }), 'limit_model_calls'],
  ])('fails only its step if it %s', async (_, script, code) => {
    const tools = [
      helper('crm', script, [tool('lookup', 'read')], { maxReplies: 5 }),
      helper('stock', ['Boxes']),
    ];
    const steps = tools.map(({ name }) => `try { await ${name}({ task: 'Do it' }); } catch {}`);
    const { session } = await start([plan(...steps), 'In part'], { tools });
    expect((await session.send('Go')).status).toBe('completed');
    expect(statuses(session)).toEqual(['failed', 'succeeded']);
    expect(session.state.runs[0].parts[0].plan.steps[0].error.code).toBe(code);
  });

  test('in an outage fails the run, and Retry goes on inside it', async () => {
    const save = tool('save', 'write');
    const crm = helper('crm', [call('save'), { error: { status: 503 } }, 'Saved'], [save]);
    const { session } = await start([delegate('crm'), 'Done'], {
      tools: [crm],
      recovery: { modelRetries: 0 },
    });
    expect((await session.send('Go')).status).toBe('failed');
    expect((await session.resume()).text).toBe('Done');
    expect(save.calls).toHaveLength(1);
  });

  test("spends from its caller's limits, and is told in time to leave it a reply", async () => {
    const crm = helper('crm', ({ messages }) => call('lookup', { page: messages.length }), [
      tool('lookup', 'read'),
    ]);
    const { session } = await start([delegate('crm')], { tools: [crm], limits: { modelCalls: 4 } });
    expect(await session.send('Go')).toMatchObject({ reason: 'limit_model_calls', usage: { modelCalls: 4 } });
    expect(crm.model.requests[1].messages.at(-1).content).toContain('This is your last reply');
  });
});
