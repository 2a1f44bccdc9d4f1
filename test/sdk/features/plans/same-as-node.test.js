import { readdirSync, readFileSync } from 'node:fs';
import { ToolError } from 'agent-chat';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { plan, planOf, start, tool } from '../../support.js';
import { backOffice, now, outputSchemas } from './back-office.js';
import { generateScript } from './generate-script.js';

// For a long run: SCRIPT_SEEDS=3000 npx vitest run test/sdk/features/plans/same-as-node.test.js
const firstSeed = Number(process.env.SCRIPT_SEED ?? 1);
const seeds = Array.from({ length: Number(process.env.SCRIPT_SEEDS ?? 40) }, (_, index) => firstSeed + index);

const AsyncFunction = (async () => {}).constructor;
const schemas = outputSchemas();
const asJson = (value) => JSON.stringify(value ?? null);

beforeAll(() => vi.useFakeTimers({ toFake: ['Date'], now }));
afterAll(() => vi.useRealTimers());

async function runInNode(source) {
  const { reads, writes, log } = backOffice();
  const tools = Object.entries({ ...reads, ...writes });
  const run = new AsyncFunction(...tools.map(([name]) => name), source);
  try {
    const result = await run(
      ...tools.map(
        ([, execute]) =>
          async (args) =>
            execute(args),
      ),
    );
    return { writes: log, result: asJson(result) };
  } catch (error) {
    return { writes: log, error: error.message };
  }
}

/** With schemas, the script must also get past the checks of its fields. */
async function runAsPlan(source, hasSchemas) {
  const { reads, writes, log } = backOffice();
  const failingCleanly = (execute) => (args) => {
    try {
      return execute(args);
    } catch (error) {
      throw new ToolError(error.message);
    }
  };
  const tools = [
    ...Object.entries(reads).map(([name, read]) =>
      tool(name, 'read', failingCleanly(read), hasSchemas ? { outputSchema: schemas[name] } : {}),
    ),
    ...Object.entries(writes).map(([name, write]) =>
      tool(name, 'write', failingCleanly(write), { needsApproval: false }),
    ),
  ];
  // These guards stop a plan on purpose, and Node has none of them.
  const limits = { planSteps: 1000, identicalCalls: 1000 };
  const { session, model } = await start([plan(source), 'Done.', 'Done.'], {
    tools,
    limits,
    recovery: { circuitFailures: 1000 },
  });
  await session.send('Go');
  const script = planOf(session)?.scripts.at(-1);
  if (!script) return { refused: model.requests.at(-1).messages.at(-1).content };
  return script.error
    ? { writes: log, error: script.error.message }
    : { writes: log, result: asJson(script.result) };
}

test.each(seeds)('generated script %i does what Node does', async (seed) => {
  const source = generateScript(seed);
  expect(await runAsPlan(source, seed % 2 === 1), source).toEqual(await runInNode(source));
});

/** What these scripts use and the language lacks. Such a script is refused before it starts. */
const refusals = [
  ['function*', 'Generators are not supported'],
  ['Intl.RelativeTimeFormat', 'A script has no `Intl.RelativeTimeFormat`'],
];

const folder = new URL('../../../fixtures/scripts/', import.meta.url);

describe.each(readdirSync(folder))('%s', (file) => {
  const [, ...entries] = readFileSync(new URL(file, folder), 'utf8').split(/^### /m);
  const scripts = entries.map((entry, index) => [
    .../^(.*)\n([\s\S]*)/.exec(entry).slice(1),
    index % 2 === 1,
  ]);

  test.for(scripts)('%s', async ([, source, hasSchemas], { skip }) => {
    const expected = await runInNode(source);
    skip(/(groupBy|difference|intersection) is not a function/.test(expected.error), 'this Node is too old');
    // A script may fail because a tool does, but a fault of its own would leave little to compare.
    expect(expected.error ?? '').toMatch(/^$|cannot be refunded/);
    const advice = refusals.find(([written]) => source.includes(written))?.[1];
    expect(await runAsPlan(source, hasSchemas)).toEqual(
      advice ? { refused: expect.stringContaining(advice) } : expected,
    );
  });
});
