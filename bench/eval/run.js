// Gives agent-chat and the AI SDK's loop the same model, tools and cases, and scores what each did.
import { parseArgs } from 'node:util';
import { runLoop, runOurs } from '../sides.js';
import { startRelay } from './relay.js';
import { printReport } from './report.js';
import { bfclCases } from './suites/bfcl.js';
import { nestfulCases } from './suites/nestful.js';
import { officeCases } from './suites/office.js';

const usage = `Usage: npm run eval -- --endpoint <address, less /chat/completions> --model <name>
The endpoint's key, if it needs one, is read from EVAL_API_KEY.
  --suite <name>           office, bfcl, nestful or demo; may be repeated. Default: all
  --side <name>            ours or loop: prints that side's verdicts, and no comparison
  --part <name>            report (default), or tuning: the only cases that prompts may be tuned on
  --planning <name>        ours only: auto (default), always or never
  --seed <number>          picks the samples. Default: 1
  --scale <number>         multiplies the size of the samples. Default: 1
  --rows <number>          invoices in the office suite, from 20 to 60. Default: 60
  --only <text>            runs the cases whose names hold this; may be repeated
  --temperature <number>   default: the endpoint's own
  --max-tokens <number>    of one reply. Default: the endpoint's own
  --concurrency <number>   default: 4
  --record <file>          keeps replies, and reuses those that it holds
  --verbose                prints each request and all that the model wrote`;

// The demo's suite is the only one that needs the demo built.
const demoCases = async (options) => (await import('./suites/demo.js')).demoCases(options);
const suites = { office: officeCases, bfcl: bfclCases, nestful: nestfulCases, demo: demoCases };
const sides = { loop: runLoop, ours: runOurs };
const hour = 3_600_000;

function readOptions() {
  const [string, list] = [{ type: 'string' }, { type: 'string', multiple: true }];
  const numbers = {
    seed: 1,
    scale: 1,
    concurrency: 4,
    rows: undefined,
    temperature: undefined,
    'max-tokens': undefined,
  };
  const { values } = parseArgs({
    options: {
      endpoint: string,
      model: string,
      suite: { ...list, default: Object.keys(suites) },
      side: { ...list, default: Object.keys(sides) },
      part: { ...string, default: 'report' },
      only: { ...list, default: [''] },
      planning: string,
      record: string,
      verbose: { type: 'boolean' },
      ...Object.fromEntries(Object.keys(numbers).map((name) => [name, string])),
    },
  });
  for (const name of Object.keys(numbers).filter((name) => name in values)) {
    numbers[name] = Number(values[name]);
    if (!(numbers[name] >= 0)) throw new Error(`--${name} must be a number from 0 up.`);
  }
  if (!URL.canParse(values.endpoint) || !values.model)
    throw new Error(`Give --endpoint and --model.\n\n${usage}`);
  if (!['report', 'tuning'].includes(values.part)) throw new Error('--part must be report or tuning.');
  for (const [option, known] of Object.entries({ suite: suites, side: sides })) {
    const unknown = values[option].find((name) => !Object.hasOwn(known, name));
    if (unknown)
      throw new Error(`There is no ${option} "${unknown}". Choose from: ${Object.keys(known).join(', ')}.`);
  }
  return { ...values, ...numbers };
}

/** A case's `start(side)` gives a fresh task, `isRight(answer)`, and perhaps `wrongWrites()`, or `isOver()` to score it early. */
async function attempt(testCase, side, relay, options) {
  const { isRight, isOver, wrongWrites, ...task } = testCase.start(side);
  const meter = relay.meter(isOver);
  const { text, error, planChecks } = await sides[side]({
    ...task,
    endpoint: meter.endpoint,
    model: options.model,
    temperature: options.temperature,
    maxOutputTokens: options['max-tokens'],
    // The loop has no clock, so ours must not lose a case to a slow endpoint.
    options: {
      ...task.options,
      planning: options.planning,
      limits: { runTimeoutMs: hour },
      recovery: { stallMs: hour },
    },
  });
  const exchanges = await Promise.all(meter.exchanges);
  const result = {
    isRight: !error && isRight(text),
    wroteWrongly: wrongWrites && wrongWrites() > 0,
    exchanges,
    planChecks,
  };
  const lines = [
    `${result.isRight ? 'right' : 'WRONG'} ${side} ${testCase.name}${error ? `: ${error}` : ''}`,
  ];
  if (options.verbose) {
    for (const { request, written } of exchanges) {
      lines.push(
        `  < ${JSON.stringify(request.messages.at(-1).content)}`,
        `  > ${written.replaceAll('\n', '\\n')}`,
      );
    }
  }
  console.error(lines.join('\n'));
  return result;
}

async function evaluate(options) {
  const cases = (await Promise.all(options.suite.map((name) => suites[name](options))))
    .flat()
    .filter(({ name }) => options.only.some((text) => name.includes(text)));
  if (!cases.length) throw new Error('No case matches these options.');
  const relay = await startRelay({ ...options, apiKey: process.env.EVAL_API_KEY, onOutage: fail });
  // One side after the other, so that each keeps its prompt's start in the endpoint's cache.
  for (const side of options.side) {
    const queue = cases.values();
    const work = async () => {
      for (const testCase of queue) testCase[side] = await attempt(testCase, side, relay, options);
    };
    await Promise.all(Array.from({ length: Math.max(1, options.concurrency) }, work));
  }
  relay.close();
  if (!Object.keys(sides).every((side) => options.side.includes(side))) return;
  console.log(`\n${options.model}, ${options.part} part, seed ${options.seed}\n`);
  printReport(cases);
}

function fail(message) {
  console.error(message);
  process.exit(1);
}

try {
  await evaluate(readOptions());
} catch (error) {
  fail(error.message);
}
