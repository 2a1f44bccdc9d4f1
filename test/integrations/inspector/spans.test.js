import { readdirSync, readFileSync } from 'node:fs';
import { createAgent, defineWorkflow, ToolError } from 'agent-chat';
import { sumPlanChecks, traceSession } from 'agent-chat/inspector';
import { scriptedModel } from 'agent-chat/testing';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { play } from '../../sdk/crashes/play.js';
import { scenarios } from '../../sdk/crashes/scenarios.js';
import {
  call,
  deferred,
  never,
  pause,
  pending,
  plan,
  quickRecovery,
  revise,
  start,
  tool,
  when,
} from '../../sdk/support.js';
import { all, lastRun, outline, prices, reporting, spent } from './support.js';

const exported = (records) => ({ type: 'agent-chat-session', records });
const fixtures = new URL('../../fixtures/format-1/', import.meta.url);

test('a plan becomes a tree with inputs, outputs, tokens, cost and model', async () => {
  const script = `const degrees = await look({ city: 'Oslo' });
const text = await askModel({ task: 'Sum up', data: degrees });
await save({ text });
return text;`;
  const model = scriptedModel([plan(script), 'Cold.', 'Saved.', '{"verdict":"pass","feedback":""}']);
  const tools = [tool('look', 'read', () => -3), tool('save', 'write', () => 'ok', { needsApproval: true })];
  const { session } = await start([], { model: reporting(model), tools, prices, critic: true });
  const running = session.send('Weather?');
  const { id } = await pending(session);
  const waiting = await lastRun(session);
  expect([waiting.status, waiting.endedAt, outline(waiting).at(-1)]).toEqual([
    'waiting',
    undefined,
    '    wait approval waiting',
  ]);
  await session.approve(id);
  const result = await running;

  const run = await lastRun(session);
  expect(outline(run)).toEqual([
    'model default succeeded',
    'plan create_plan succeeded',
    '  step succeeded',
    '    tool look succeeded',
    '  step succeeded',
    '    agent executor succeeded',
    '      model default succeeded',
    '  step succeeded',
    '    wait approval succeeded',
    '    tool save succeeded',
    'model default succeeded',
    'agent critic succeeded',
    '  model default succeeded',
  ]);
  expect(spent(run)).toEqual(spent(result));
  expect(run.usage).toMatchObject({ inputTokens: 400, outputTokens: 80, cost: { currency: 'EUR' } });
  expect(all(run).find(({ name }) => name === 'look')).toMatchObject({ input: { city: 'Oslo' }, output: -3 });
  expect(run.children[0]).toMatchObject({ input: { message: 'Weather?' }, model: 'scripted-1' });
  const steps = ['s1', 's2', 's3'].map((step) => ({ step, status: 'succeeded' }));
  expect([run.children[1].input, run.children[1].output]).toEqual([
    { goal: 'The goal', script },
    { result: 'Cold.', steps },
  ]);
  expect(run.children[1].children[1]).toMatchObject({ input: { id: 's2', line: 2 }, output: 'Cold.' });
  expect(run.children[2].input.results).toEqual([
    { id: expect.any(String), tool: 'create_plan', status: 'succeeded', result: 'Cold.', steps },
  ]);
});

test('each call of a script is under its step, and a batch of several tools names them all', async () => {
  const script = plan(
    "for (const id of ['a', 'b']) { await pay({ id }); await mail({ id }); }",
    "if (await askUser('More?') === 'Yes') await pay({ id: 'c' });",
  );
  const tools = ['pay', 'mail'].map((name) => tool(name, 'write', undefined, { needsApproval: true }));
  const { session } = await start([script, 'Done.'], { tools });
  const running = session.send('Go');
  await session.approve((await pending(session)).id);
  await session.respond((await pending(session, 'question')).id, 'No');
  await running;
  const span = (await lastRun(session)).children[1];
  expect(outline(span)).toEqual([
    'step succeeded',
    '  wait approval succeeded',
    '  tool pay succeeded',
    '  tool pay succeeded',
    'step succeeded',
    '  tool mail succeeded',
    '  tool mail succeeded',
    'step succeeded',
    '  wait question succeeded',
    'step skipped',
  ]);
  const [wait] = span.children[0].children;
  expect([wait.title, wait.input[1]]).toEqual(['Approval: Pay, Mail', { title: 'Mail', args: { id: 'a' } }]);
  expect(span.children[3].error.code).toBe('not_needed');
});

test('a read that its script had no use for is still under its step, and counted', async () => {
  const open = tool('open', 'read', (_, { navigate }) => pause(10).then(() => navigate('/orders')));
  const { session } = await start([plan('await open({});', 'return await look({});'), 'Done.'], {
    tools: [open, tool('look', 'read')],
    navigate() {},
  });
  const result = await session.send('Go');
  const run = await lastRun(session);
  expect(run.children[1].children[1].children.map(({ note }) => note)).toEqual([
    'The script had no use for it.',
    undefined,
  ]);
  expect(spent(run)).toEqual(spent(result));
});

test('each attempt of a model or a tool has its own span', async () => {
  let tries = 0;
  const flaky = () => {
    if (!tries++) throw new ToolError('Busy.', { retryable: true });
    return 'ok';
  };
  const script = [{ error: { status: 503 } }, call('flaky'), call('missing'), 'Done.'];
  const { session } = await start(script, { tools: [tool('flaky', 'read', flaky, { retries: 1 })] });
  const result = await session.send('Go');
  const run = await lastRun(session);
  expect(run.children.map(({ kind, status, attempt }) => [kind, status, attempt])).toEqual([
    ['model', 'failed', 1],
    ['model', 'succeeded', 2],
    ['tool', 'failed', 1],
    ['tool', 'succeeded', 2],
    ['model', 'succeeded', 1],
    ['tool', 'failed', undefined],
    ['model', 'succeeded', 1],
  ]);
  expect(spent(run)).toEqual(spent(result));
});

test("a workflow holds its steps, and a tool's question is a wait between two attempts", async () => {
  // With the clock still, only the journal can give the order.
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  const steps = [
    { name: 'word', prompt: () => 'Word it' },
    { name: 'method', ask: () => 'Card?' },
  ];
  const asks = tool('asks', 'read', (_, context) => context.answers[0] ?? context.ask('Sure?'));
  const tools = [defineWorkflow({ name: 'desk', description: 'Desk.', steps }), asks];
  const { session } = await start([call('desk'), 'Worded.', call('asks'), 'Done.'], { tools });
  session.subscribe(({ pending }) => pending[0] && session.respond(pending[0].id, 'Yes'));
  await session.send('Go');
  const lines = outline(await lastRun(session)).filter((line) => !line.startsWith('model'));
  expect(lines).toEqual([
    'workflow desk succeeded',
    '  agent desk.word succeeded',
    '    model default succeeded',
    '  wait question succeeded',
    'tool asks paused',
    'wait question succeeded',
    'tool asks succeeded',
  ]);
});

test('a reload interrupts a read, and leaves a write unknown until the visitor says', async () => {
  const hangs = (name, effect) => tool(name, effect, never, { parallel: true });
  const script = [{ calls: [{ name: 'look' }, { name: 'pay' }] }, 'Done.'];
  const tools = [hangs('look', 'read'), hangs('pay', 'write')];
  const first = await start(script, { tools });
  first.session.send('Go');
  await vi.waitUntil(() => tools.every(({ calls }) => calls.length));
  const { session } = await first.reopen({ tools: [tool('look', 'read'), tools[1]] });
  await session.respond((await pending(session, 'unknown-outcome')).id, 'happened');
  await when(session, ({ runs }) => runs[0].status === 'completed');
  const lines = outline(await lastRun(session));
  expect(lines.filter((line) => line.includes('look'))).toEqual([
    'tool look interrupted',
    'tool look succeeded',
  ]);
  expect(lines.filter((line) => /pay|wait/.test(line))).toEqual([
    'tool pay unknown',
    'wait unknown-outcome succeeded',
    'tool pay succeeded',
  ]);
});

test('stopped, abandoned and replaced work stays, as what it was', async () => {
  const asked = deferred();
  const script = [
    plan('await broken({});'),
    revise("await broken({ from: await askModel({ task: 'Think' }) });"),
    () => asked.resolve() ?? never(),
    'Fresh.',
  ];
  const broken = tool('broken', 'read', () => Promise.reject(new ToolError('No.')));
  const { session } = await start(script, { tools: [broken] });
  const running = session.send('Go');
  await asked.promise;
  expect(outline(await lastRun(session)).slice(-4)).toEqual([
    '  step running',
    '    agent executor running',
    '      model running',
    '  step pending',
  ]);
  await session.stop();
  await session.edit((await running).id, 'Again');
  const { runs } = traceSession(await session.export());
  expect(runs.map(({ status, replaced }) => [status, replaced])).toEqual([
    ['stopped', true],
    ['succeeded', undefined],
  ]);
  expect(runs[0].children[1].children[0]).toMatchObject({ status: 'failed', replaced: true });
  expect(outline(runs[0]).slice(-4)).toEqual([
    '  step stopped',
    '    agent executor stopped',
    '      model stopped',
    '  step skipped',
  ]);
});

test('a continued run counts both allowances', async () => {
  const { session } = await start([call('look'), 'Done.'], {
    tools: [tool('look', 'read')],
    limits: { modelCalls: 1 },
    prices,
  });
  await session.send('Go');
  expect(await lastRun(session)).toMatchObject({ status: 'limited', error: { code: 'limit_model_calls' } });
  const result = await session.continue();
  expect(spent(await lastRun(session))).toEqual({ ...spent(result), modelCalls: 2 });
});

test('after a crash, a race or a freeze, sums agree with the engine and no span is left open', async () => {
  const journals = [];
  vi.useFakeTimers();
  try {
    for (const scenario of scenarios(7, 6)) {
      for (const [index, accident] of ['crash', 'race', 'freeze'].entries())
        for (const at of [8, 17, 26])
          journals.push((await play(scenario, { accident, at: at + index })).records);
    }
  } finally {
    vi.useRealTimers();
    vi.unstubAllGlobals();
  }
  const { agent } = await start([]);
  const statuses = new Set();
  for (const records of journals) {
    const { runs } = traceSession(exported(records));
    expect(runs.map(spent)).toEqual((await agent.importSession(exported(records))).state.runs.map(spent));
    const spans = runs.flatMap(all);
    expect(spans.filter(({ startedAt, endedAt }) => !(endedAt >= startedAt))).toEqual([]);
    expect(new Set(spans.map(({ id }) => id)).size).toBe(spans.length);
    for (const { status } of spans) statuses.add(status);
  }
  expect([...statuses]).toEqual(expect.arrayContaining(['interrupted', 'unknown', 'failed', 'skipped']));
}, 120_000);

test.each(readdirSync(fixtures))(
  'the stored session %s is traced, whichever records are damaged',
  async (name) => {
    const data = JSON.parse(readFileSync(new URL(name, fixtures), 'utf8'));
    const { agent } = await start([]);
    expect(traceSession(data).runs.map(spent)).toEqual(
      (await agent.importSession(data)).state.runs.map(spent),
    );
    const lost = fc.subarray([...data.records.keys()], { maxLength: 4 });
    const survives = (indexes) => {
      const trace = traceSession(
        exported(data.records.map((record, index) => (indexes.includes(index) ? 'lost' : record))),
      );
      const hasRun = data.records.some(({ run }, index) => run && !indexes.includes(index));
      expect([trace.damagedRecords, trace.runs.length > 0]).toEqual([indexes.length, hasRun]);
    };
    fc.assert(fc.property(lost, survives), { seed: 1, numRuns: 50 });
  },
);

test.each([
  ['{"type":"agent-chat-session","records":[{"ty', 'invalid_import', 'not JSON, or it is cut short'],
  [undefined, 'invalid_import', 'not JSON'],
  [{ resourceSpans: [] }, 'invalid_import', 'not something that session.export() gave'],
  [exported([1, 2]), 'invalid_import', 'no readable record'],
  [exported(Array(50_001).fill(0)), 'invalid_import', 'over 50000 records'],
  [exported([{ type: 'format', version: 3, at: 1 }]), 'newer_format', 'format 3'],
])('input that is no session is refused with its cause (%#)', (data, code, words) => {
  expect(() => traceSession(data)).toThrow(
    expect.objectContaining({ code, message: expect.stringContaining(words) }),
  );
});

test('exportSession reads an unfinished session and leaves it as it is', async () => {
  const first = await start([never], { name: 'shared' });
  first.session.send('Go');
  await vi.waitUntil(() => first.model.requests.length);
  const before = await first.session.export();
  first.agent.close();
  const { model, journal } = first;
  const agent = createAgent({ model, journal, name: 'shared', recovery: quickRecovery });
  onTestFinished(() => agent.close());
  await agent.exportSession(first.session.id);
  // Longer than an opened session would take to be resumed.
  await pause(quickRecovery.takeoverMs * 10);
  expect([await agent.exportSession(first.session.id), model.requests.length]).toEqual([before, 1]);
  await expect(agent.exportSession('other')).rejects.toMatchObject({ code: 'no_such_session' });
});

test('plan checks are summed across sessions, a copy counts once, and only over 30% is flagged', async () => {
  const [good, unknown, unfinished] = ['await look({});', 'await tools.nothing({});', 'await look({;'].map(
    (line) => plan(line),
  );
  const drafts = [
    [],
    [unknown, unknown, unknown],
    [unknown, unknown],
    [unknown, unknown],
    [unfinished, unfinished, unfinished],
  ];
  const traces = [];
  for (const bad of drafts) {
    const { session } = await start([...bad, good, 'Done.'], { tools: [tool('look', 'read')] });
    await session.send('Go');
    traces.push(traceSession(await session.export()));
  }
  expect(sumPlanChecks([...traces, traces[1]])).toEqual({
    checks: 15,
    rejected: 10,
    passRate: 0.2,
    repairRate: 1,
    failureCodes: [
      { code: 'unknown_tool', count: 7, share: 0.7, flagged: true },
      { code: expect.any(String), count: 3, share: 0.3, flagged: false },
    ],
  });
});

test('what is recorded after a run has ended does not lengthen it', async () => {
  const { session } = await start(['Hello.']);
  const { id } = await session.send('Hi');
  const { endedAt } = await lastRun(session);
  const { records, type } = await session.export();
  const rated = { type: 'rated', run: id, rating: 'up', at: endedAt + 60_000 };
  expect(traceSession({ type, records: [...records, rated] }).runs[0].endedAt).toBe(endedAt);
});
