// Counts the requests for which the needed one of GitHub's tools is offered at once, or found by a model's search.
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { endpointClient } from './endpoint.js';
import { githubTools } from './github.js';
import { costRatios, findNeeded } from './measure.js';
import { report, tuning } from './requests.js';

const usage = `Usage: node bench/tool-search/run.js --document <generated/api.github.com.json of @octokit/openapi>
With no endpoint, it counts the tools that are offered at once, and compares the cost of 300 tools with that of 15.
  --endpoint <address>     OpenAI-compatible, less /chat/completions. Its key is read from EVAL_API_KEY
  --model <name>           needed with an endpoint
  --part <name>            report (default), or tuning: the only requests that search may be tuned on
  --concurrency <number>   default: 4
  --record <file>          keeps replies, and reuses those that it holds`;

function readOptions() {
  const string = { type: 'string' };
  const { values } = parseArgs({
    options: {
      document: string,
      endpoint: string,
      model: string,
      record: string,
      part: { ...string, default: 'report' },
      concurrency: { ...string, default: '4' },
    },
  });
  const concurrency = Number(values.concurrency);
  const problem = [
    !values.document && 'Give --document.',
    values.endpoint &&
      !(URL.canParse(values.endpoint) && values.model) &&
      'Give a URL as --endpoint, and --model.',
    !['report', 'tuning'].includes(values.part) && '--part must be report or tuning.',
    !(Number.isInteger(concurrency) && concurrency > 0) && '--concurrency must be a whole number from 1 up.',
  ].find(Boolean);
  if (problem) throw new Error(`${problem}\n\n${usage}`);
  return { ...values, concurrency };
}

function printResult({ text, needed, turn, calls, answer, outage }, hasModel) {
  const verdict = outage ? 'NO REPLY' : turn === undefined ? 'MISSED' : turn ? 'found' : 'offered';
  const lines = [`${verdict.padEnd(8)} ${text} (${needed[0]})`, ...calls.map((call) => call.slice(0, 200))];
  if (hasModel && turn === undefined) lines.push(JSON.stringify(outage ?? answer).slice(0, 300));
  console.error(lines.join('\n           '));
}

async function run(options) {
  const { tools, nameOf } = await githubTools(readFileSync(options.document, 'utf8'));
  const cases =
    options.part === 'report'
      ? report.map(([text, ...ids]) => ({ text, needed: ids.map(nameOf) }))
      : tuning.map(([text, query, ...ids]) => ({ text, query, needed: ids.map(nameOf) }));
  const ask = options.endpoint && endpointClient({ ...options, apiKey: process.env.EVAL_API_KEY });
  const onResult = (result) => printResult(result, !!ask);
  const results = await findNeeded(tools, cases, { ask, concurrency: options.concurrency, onResult });

  const count = (test) => `${results.filter(test).length} of ${results.length}`;
  const most = (key) => Math.max(...results.map((result) => result[key]));
  console.log(`\n${tools.length} tools, ${options.part} part`);
  console.log(`Offered at once: ${count(({ turn }) => turn === 0)}`);
  if (ask || options.part === 'tuning') {
    const by = options.model ?? 'the given query';
    console.log(`Offered, or found by ${by}: ${count(({ turn }) => turn !== undefined)}`);
    console.log(`  after at most one reply: ${count(({ turn }) => turn <= 1)}`);
  }
  console.log(`Largest first request: ${most('listed')} tools, about ${most('tokens')} tokens`);
  if (results.some(({ outage }) => outage))
    throw new Error(
      `The endpoint failed for ${count(({ outage }) => outage)}, so the count is too low. Run again.`,
    );
  if (ask) return;
  const ratios = await costRatios(
    tools,
    cases.map(({ text }) => text),
  );
  const [median, worst] = [ratios[ratios.length >> 1], ratios.at(-1)].map((ratio) => ratio.toFixed(2));
  console.log(
    `300 tools against 15, over ${ratios.length} choices of the 15: median ${median}, at most ${worst}`,
  );
}

try {
  await run(readOptions());
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
