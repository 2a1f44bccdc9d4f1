import { readFile } from 'node:fs/promises';
import { expect, test } from '@playwright/test';
import { createAgent } from 'agent-chat';
import { connectOpenApi } from 'agent-chat/openapi';
import { scriptedModel } from 'agent-chat/testing';
import { githubTools } from '../../bench/tool-search/github.js';
import { costRatios, findNeeded } from '../../bench/tool-search/measure.js';
import { report, tuning } from '../../bench/tool-search/requests.js';
import { installDocuments } from './openapi/documents.js';

// No model takes part, so these hold the ranking and the prompt's size, and say nothing of how a model searches.

let paths;
let github;

test.beforeAll(async () => {
  test.setTimeout(600_000);
  paths = await installDocuments();
  github = await githubTools(await readFile(paths.github, 'utf8'));
});

test('of GitHub’s tools, the needed one is offered at once for 13 of the 50 reported requests', async () => {
  const cases = report.map(([text, ...ids]) => ({ text, needed: ids.map(github.nameOf) }));
  const results = await findNeeded(github.tools, cases);
  expect(results).toHaveLength(50);
  expect(results.filter(({ turn }) => turn === 0).length).toBeGreaterThanOrEqual(13);
  expect(Math.max(...results.map(({ listed }) => listed))).toBeLessThan(30);
});

test('and for 32 of the 40 tuning requests, and for 39 after one search', async () => {
  const cases = tuning.map(([text, query, ...ids]) => ({ text, query, needed: ids.map(github.nameOf) }));
  const results = await findNeeded(github.tools, cases);
  expect(results.filter(({ turn }) => turn === 0).length).toBeGreaterThanOrEqual(32);
  expect(results.filter(({ turn }) => turn <= 1).length).toBeGreaterThanOrEqual(39);
});

for (const api of ['github', 'stripe', 'zoom']) {
  test(`300 of ${api}’s tools cost at most twice the prompt of any 15 neighbours among them`, async () => {
    const connect = async () =>
      connectOpenApi({ document: await readFile(paths[api], 'utf8'), baseURL: 'http://127.0.0.1:9' });
    const { tools } = api === 'github' ? github : await connect();
    const texts = tools.filter((_, at) => at % 40 === 0).map(({ title, name }) => title ?? name);
    const ratios = await costRatios(tools, [...new Set(texts)]);
    expect(ratios).toHaveLength(20);
    expect(ratios.at(-1)).toBeLessThanOrEqual(2);
  });
}

test('300 of GitHub’s tools stay within twice the prompt of 15 through 40 requests that each search', async () => {
  const largestPrompts = async (tools, searches) => {
    const model = scriptedModel(
      tuning.flatMap(([, query]) => [
        ...(searches ? [{ calls: [{ name: 'find_tools', args: { query } }] }] : []),
        'That is done.',
      ]),
    );
    const agent = createAgent({ model, tools });
    const session = await agent.newSession();
    const sizes = [];
    for (const [text] of tuning) {
      const from = model.requests.length;
      await session.send(text);
      sizes.push(Math.max(...model.requests.slice(from).map((request) => JSON.stringify(request).length)));
    }
    agent.close();
    model.assertDone();
    return sizes;
  };
  const tools = github.tools.filter((_, at) => at % 4 === 0).slice(0, 300);
  const few = await largestPrompts(tools.slice(0, 15), false);
  const many = await largestPrompts(tools, true);
  expect(Math.max(...many.map((size, at) => size / few[at]))).toBeLessThanOrEqual(2);
});
