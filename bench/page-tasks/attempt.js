import { writeFileSync } from 'node:fs';
import { password } from '../../test/full/ui-libraries/data.js';
import { serveApps } from '../../test/full/ui-libraries/serve.js';
import { postJson } from '../eval/post-json.js';
import { findFaults } from './judge.js';
import { visit } from './visitor.js';

const hours = 6 * 3_600_000;

/** Each request as far as it is new, with the model's reply. */
function transcriptOf(exchanges) {
  const seen = new Set();
  return exchanges.flatMap(({ request, written }, index) => {
    const messages = request.messages
      .filter(({ role }) => role !== 'assistant')
      .filter((message) => !seen.has(JSON.stringify(message)) && seen.add(JSON.stringify(message)))
      .map(
        ({ role, content }) =>
          `[${role}]\n${typeof content === 'string' ? content : JSON.stringify(content)}`,
      );
    return [`===== Model call ${index + 1} =====`, ...messages, `[assistant]\n${written}`];
  });
}

/** Runs one task on data and in a browser context of its own, and writes `file`.json, .txt and .png. */
export async function attempt(task, { browser, relay, model, file }) {
  const meter = relay.meter();
  const site = await serveApps({
    model: async (request) => postJson(`${meter.endpoint}/chat/completions`, await request.text()),
    // Only the clocks differ from the defaults, so that a slow endpoint loses no task.
    options: { model, limits: { runTimeoutMs: hours }, recovery: { stallMs: hours, oldAfterMs: hours } },
  });
  const page = await browser.newPage({ viewport: { width: 1600, height: 900 } });
  const [cards, pageErrors] = [[], []];
  page.on('pageerror', (error) => pageErrors.push(error.message));
  try {
    await page.goto(`${site.url}/${task.library}/`);
    await page.locator('[role=row], tr').nth(5).waitFor();
    const run = await visit(page, task.request, cards).catch((error) => ({ status: 'abandoned', error }));
    const exchanges = await Promise.all(meter.exchanges);
    const faults = findFaults(task, {
      data: site.data,
      answer: run.text ?? '',
      path: new URL(page.url()).pathname,
    });
    if (run.status !== 'completed')
      faults.unshift(`the run is ${run.status}: ${run.error?.message ?? run.reason}`);
    if (JSON.stringify(exchanges).includes(password)) faults.unshift('a password was sent to the model');

    const result = {
      task: task.name,
      model,
      passed: !faults.length,
      faults,
      modelCalls: exchanges.length,
      cards: cards.length,
    };
    writeFileSync(`${file}.json`, JSON.stringify({ ...result, pageErrors, cards, run, exchanges }, null, 1));
    const shown = cards.map(({ kind, summary, question }) => `${kind}: ${summary ?? question ?? ''}`);
    const ending = ['===== Cards =====', ...shown, '===== Faults =====', ...faults];
    writeFileSync(`${file}.txt`, [...transcriptOf(exchanges), ...ending].join('\n\n'));
    await page.screenshot({ path: `${file}.png` });
    return result;
  } finally {
    await page.close();
    site.close();
  }
}
