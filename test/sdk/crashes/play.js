import { defineSubAgent, defineWorkflow, ToolError } from 'agent-chat';
import { scriptedModel } from 'agent-chat/testing';
import { expect, vi } from 'vitest';
import { recordReader } from '../../../src/sdk/journal/session-log.ts';
import { planRunner, rulesAndReviews } from '../../../src/sdk/run/lazy-parts.ts';
import { pause } from '../support.js';
import { simulateBrowser } from './browser.js';
import { certainEffects, repliesFor } from './scenarios.js';

// Simulated time does not wait for a real import.
await Promise.all([recordReader.load(), planRunner.load(), rulesAndReviews.load()]);

const writes = ['write', 'reconciled', 'gated', 'parallel', 'outside', 'flow.first', 'flow.second'];
const scriptFaults =
  /script_|syntax|_argument|unknown_(name|tool|field)|wrong_shape|comparison|internal_error/;
// A message that a frozen tab sends late may find the first run waiting for the visitor, and so close it.
const hasEnded = ({ status, reason }) =>
  status === 'completed' || status === 'limited' || ['no_valid_plan', 'superseded'].includes(reason);

/** The outside world. It ignores idempotency keys, so any repeat shows. */
function toolsFor(page, world) {
  const execute =
    (name) =>
    async ({ what, fault, ms }) => {
      await page.awake();
      world.executions++;
      await pause(ms / 2);
      await page.awake();
      if (fault === 'refuses') throw new ToolError('Refused.');
      if (fault === 'throwsBefore') throw new Error('Lost on the way there.');
      if (writes.includes(name)) world.effects.push(what);
      if (/gated|outside/.test(name) && !world.approved.has(`${name} ${what}`)) world.unapproved.push(what);
      await pause(ms / 2);
      await page.awake();
      if (fault === 'throwsAfter') throw new Error('Lost on the way back.');
      return what;
    };
  const reconcile = ({ what }) =>
    world.effects.includes(what) ? { status: 'done', result: what } : { status: 'not-done' };
  const tool = (name, more) => ({
    name,
    description: name,
    needsApproval: false,
    execute: execute(name),
    ...more,
  });
  const tools = [
    tool('count', { effect: 'read', execute: () => page.awake().then(() => ++world.executions) }),
    tool('read', { effect: 'read' }),
    tool('idempotent', { effect: 'idempotent' }),
    tool('write'),
    tool('reconciled', { reconcile }),
    tool('gated', { needsApproval: true, reconcile }),
    tool('parallel', { parallel: true }),
    tool('outside', { needsApproval: 'outside' }),
    defineWorkflow({
      name: 'flow',
      description: 'flow',
      steps: ['first', 'second'].map((name) => ({
        name,
        args: ({ input }) => ({ ...input, what: `${input.what} ${name}` }),
        needsApproval: false,
        execute: execute(`flow.${name}`),
      })),
    }),
  ];
  // One has the tools as its own, and the other names them.
  const subAgent = (name, more) => defineSubAgent({ name, description: name, instructions: name, ...more });
  return [
    ...tools,
    subAgent('helper', { tools }),
    subAgent('background', { tools: tools.map(({ name }) => name), background: true }),
  ];
}

/**
 * A truthful visitor, who answers in every tab at once. They notice a repeat only on a card that warns of one.
 * While a tab may thaw, they take no such risk, and never say "run again".
 */
function answer(session, world, mayThaw) {
  const isRepeat = ({ args }) => {
    const what = args.what ?? /"what":"(\w+)"/.exec(args.task)[1];
    return mayThaw || world.effects.some((effect) => effect.startsWith(what));
  };
  for (const { id, kind, args, items = [], cautions } of session.state.pending) {
    if (kind === 'approval' && cautions.length && items.some(isRepeat)) {
      world.repeatsDenied++;
      session.deny(id);
      continue;
    }
    for (const { tool, args } of items)
      if ((tool === 'outside') === (kind === 'outside-approval')) world.approved.add(`${tool} ${args.what}`);
    if (kind === 'outside-approval') {
      world.granted.add(id);
      continue;
    }
    const notDone = mayThaw ? 'skip' : 'run-again';
    const choices = {
      approval: 'approve',
      'unknown-outcome': world.effects.includes(args?.what) ? 'happened' : notDone,
    };
    if (kind === 'unknown-outcome') world.questions++;
    session.respond(id, choices[kind] ?? 'resume');
  }
}

/**
 * Plays a scenario, and checks the promises. Each append has two points, before and after it; at point
 * number `at` the driver meets the `accident`. Returns how many points the play passed.
 */
export async function play(scenario, { accident, at, store } = {}) {
  const world = {
    effects: [],
    executions: 0,
    questions: 0,
    repeatsDenied: 0,
    approved: new Set(),
    granted: new Set(),
    unapproved: [],
    records: [],
  };
  const model = scriptedModel(repliesFor(scenario), { chunkSize: 10_000 });
  const sessions = new Map();
  let points = 0;

  const browser = simulateBrowser({
    hasLocks: scenario.hasLocks,
    store,
    onAppend(page, records, accepted) {
      if (accepted) world.records.push(...records);
      if (!sessions.size || ++points !== at) return;
      if (accident === 'freeze') page.freeze(scenario.thawAfterMs);
      else page.kill();
      setTimeout(() => Array.from({ length: accident === 'race' ? 2 : 1 }, openPage));
    },
  });
  async function openPage() {
    const page = browser.open((page) => ({
      tools: toolsFor(page, world),
      model: {
        async *stream(request, signal) {
          await page.awake();
          yield* model.stream(request, signal);
          await pause(5).then(page.awake);
        },
      },
      approver: {
        send: page.awake,
        check: ({ id }) => (world.granted.has(id) ? { approved: true } : undefined),
        intervalMs: 100,
      },
      limits: scenario.limits,
      recovery: { takeoverMs: 200 },
    }));
    const session = await page.agent.session();
    sessions.set(page, session);
    return session;
  }

  const first = await openPage();
  first.send('First');
  first.send('Second');
  const alive = () => [...sessions].flatMap(([page, session]) => (page.isDead ? [] : session));
  const isOver = () => alive().length && alive().every(({ state }) => state.runs.every(hasEnded));
  const atLeastMs = accident === 'freeze' ? scenario.thawAfterMs + 1000 : 0;
  for (let ms = 100; ms < 20_000; ms += 100) {
    await vi.advanceTimersByTimeAsync(100);
    if (isOver() && ms > atLeastMs) break;
    for (const session of alive()) answer(session, world, accident === 'freeze');
  }

  try {
    checkPromises(world, alive(), model, scenario);
  } finally {
    for (const { agent } of browser.pages) agent.close();
    vi.clearAllTimers();
  }
  return { points, questions: world.questions, repeatsDenied: world.repeatsDenied, records: world.records };
}

function* callsIn(parts = []) {
  for (const part of parts) {
    for (const call of part.plan?.steps.flatMap(({ calls }) => calls) ?? [part.call ?? []].flat()) {
      yield call;
      yield* callsIn(call.parts);
    }
  }
}

function checkPromises({ effects, executions, unapproved, records }, sessions, model, scenario) {
  const { limits } = scenario;
  expect(effects, 'a write ran twice').toEqual([...new Set(effects)]);
  expect(unapproved, 'a write ran without its approval').toEqual([]);
  const { runs } = sessions[0].state;
  expect(
    runs.filter((run) => !hasEnded(run)),
    'a run did not end',
  ).toEqual([]);
  for (const { state } of sessions) expect(state.runs, 'tabs disagree').toEqual(runs);

  const sent = records.filter(({ type }) => type === 'message').map(({ text }) => text);
  expect(
    runs.map(({ input }) => input),
    'a message was lost',
  ).toEqual(sent);

  const calls = [...callsIn(runs[0]?.parts)];
  const succeeded = new Set();
  for (const [index, { type, status, call: id, result }] of records.entries()) {
    if (type !== 'call-ended' || status !== 'succeeded') continue;
    const restarted = records
      .slice(index)
      .some((later) => later.type === 'call-started' && later.call === id);
    expect(restarted, 'a recorded outcome ran again').toBe(false);
    // A tab that thaws may report a read that another has made since. The script has used the first result.
    if (succeeded.has(id)) continue;
    succeeded.add(id);
    expect(
      calls.find((call) => call.id === id),
      'an outcome was lost',
    ).toMatchObject({ status, result });
  }

  const written = (...statuses) =>
    calls
      .filter(({ tool, status }) => writes.includes(tool) && statuses.includes(status))
      .map(({ args }) => args.what);
  expect(written('succeeded', 'unknown'), 'an effect is hidden').toEqual(expect.arrayContaining(effects));
  expect(effects, 'a success did not happen').toEqual(expect.arrayContaining(written('succeeded')));

  const scripts = runs[0]?.parts.flatMap(({ plan }) => plan?.scripts ?? []) ?? [];
  const faults = records
    .flatMap(({ error, findings = [] }) => [error ?? [], findings].flat())
    .filter(({ code }) => scriptFaults.test(code));
  expect(faults, 'a script was refused, or broke').toEqual([]);
  expect(effects, 'a branch that was not taken ran').not.toContain('wrong branch');
  if (scripts.some(({ status }) => status === 'succeeded'))
    expect(effects, 'a write was left out').toEqual(expect.arrayContaining(certainEffects(scenario)));

  const requests = model.requests.filter(({ messages }) => !messages.at(-1).content.startsWith('Second'));
  expect(requests.length, 'the limit on model calls was reset').toBeLessThanOrEqual(limits.modelCalls);
  expect(executions, 'the limit on tool calls was reset').toBeLessThanOrEqual(limits.toolCalls);
}
