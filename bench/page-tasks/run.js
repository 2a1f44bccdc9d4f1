// Gives a model `pageTools()` alone and twenty tasks in the real widget, and judges the results in code.
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { chromium } from '@playwright/test';
import config from '../../playwright.config.mjs';
import { startRelay } from '../eval/relay.js';
import { attempt } from './attempt.js';
import { tasks } from './tasks.js';

const usage = `Usage: node bench/page-tasks/run.js --endpoint <address, less /chat/completions> --model <name> --out <folder>
Build first. The endpoint's key, if it needs one, is read from EVAL_API_KEY.
  --out <folder>           for results, replies and transcripts. A task with a result there is not run again
  --only <text>            runs the tasks whose names hold this; may be repeated
  --again                  also runs those that have a result. A request that was answered before gets the same reply
  --concurrency <number>   default: 2`;

function readOptions() {
  const string = { type: 'string' };
  const { values } = parseArgs({
    options: {
      endpoint: string,
      model: string,
      out: string,
      only: { ...string, multiple: true, default: [''] },
      again: { type: 'boolean' },
      concurrency: { ...string, default: '2' },
    },
  });
  if (!URL.canParse(values.endpoint) || !values.model || !values.out)
    throw new Error(`Give --endpoint, --model and --out.\n\n${usage}`);
  if (!/^[1-9]\d*$/.test(values.concurrency))
    throw new Error('--concurrency must be a whole number from 1 up.');
  const unknown = values.only.find((text) => !tasks.some(({ name }) => name.includes(text)));
  if (unknown)
    throw new Error(
      `No task matches "${unknown}". The tasks are: ${tasks.map(({ name }) => name).join(', ')}.`,
    );
  return values;
}

function printReport(model, attemptsAt) {
  const tried = tasks
    .map((task) => ({ ...task, attempts: attemptsAt(task) }))
    .filter(({ attempts }) => attempts.length);
  console.log('\n| Task | Kind | Result | Model calls | Cards | Attempts |\n|---|---|---|---|---|---|');
  for (const { name, kind, attempts } of tried) {
    const { passed, modelCalls, cards } = attempts.at(-1);
    console.log(
      `| ${[name, kind, passed ? 'passed' : 'FAILED', modelCalls, cards, attempts.length].join(' | ')} |`,
    );
  }
  const passes = (index) => tried.filter(({ attempts }) => attempts.at(index).passed).length;
  console.log(
    `\n${model} was given ${tried.length} of ${tasks.length} tasks. It passed ${passes(0)} at the first attempt, and ${passes(-1)} at the latest.`,
  );
}

async function evaluate({ endpoint, model, out, only, again, concurrency }) {
  mkdirSync(out, { recursive: true });
  const log = join(out, 'results.jsonl');
  const lines = existsSync(log) ? readFileSync(log, 'utf8').split('\n').filter(Boolean) : [];
  const results = lines.map((line) => JSON.parse(line));
  const other = results.find((result) => result.model !== model);
  if (other) throw new Error(`${out} holds the results of ${other.model}. Give another --out.`);
  const attemptsAt = ({ name }) => results.filter(({ task }) => task === name);

  const queue = tasks
    .filter((task) => only.some((text) => task.name.includes(text)) && (again || !attemptsAt(task).length))
    .values();
  const record = join(out, 'replies.jsonl');
  const relay = await startRelay({ endpoint, apiKey: process.env.EVAL_API_KEY, record, onOutage: fail });
  const browser = await chromium.launch(config.use.launchOptions);
  const work = async () => {
    for (const task of queue) {
      const file = join(out, `${task.name}-${attemptsAt(task).length + 1}`);
      const result = await attempt(task, { browser, relay, model, file });
      results.push(result);
      appendFileSync(log, `${JSON.stringify(result)}\n`);
      console.error(result.passed ? `passed ${task.name}` : `FAILED ${task.name}: ${result.faults[0]}`);
    }
  };
  await Promise.all(Array.from({ length: Math.min(concurrency, tasks.length) }, work));
  await browser.close();
  relay.close();
  printReport(model, attemptsAt);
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
