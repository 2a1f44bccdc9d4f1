import { expect, test } from '@playwright/test';
import { createAgent, memoryJournal } from 'agent-chat';
import { buildIndex, defineKnowledge } from 'agent-chat/knowledge';
import { createProxy } from 'agent-chat/proxy';
import { scriptedModel } from 'agent-chat/testing';
import { listen } from '../integrations/knowledge/listen.js';
import { modelName, startEmbeddingServer } from './knowledge/embedding-server.js';
import { documents, questions, unrelated } from './knowledge/policies.js';

// The embedding model and the proxy are real. The chat model, which asks for each search, is scripted.
const origin = 'https://shop.example';
let provider;
let proxy;
let tool;

test.beforeAll(async () => {
  test.setTimeout(600_000);
  provider = await startEmbeddingServer();
  const handler = createProxy({
    upstream: { baseURL: provider.url, apiKey: 'not-needed' },
    models: { default: 'unused' },
    embeddingModels: { default: modelName },
    allowedOrigins: [origin],
    auth: () => ({ user: 'visitor' }),
    limits: { user: { requestsPerMinute: 1000 } },
  });
  proxy = await listen((request) => handler(request, { address: '127.0.0.1' }));
  const index = await buildIndex({ documents, embeddings: { endpoint: proxy.url, headers: { origin } } });
  tool = defineKnowledge({ index: JSON.parse(JSON.stringify(index)), embeddings: {} });
});

test.afterAll(() => Promise.all([proxy?.close(), provider?.close()]));

/** The sections that an agent's search cites, best first. */
async function sectionsFor(query, mode, searcher = tool) {
  const model = scriptedModel([{ calls: [{ name: searcher.name, args: { query, mode } }] }, 'Done.']);
  const agent = createAgent({
    model,
    endpoint: proxy.url,
    headers: { origin },
    tools: [searcher],
    journal: memoryJournal(),
  });
  try {
    const session = await agent.session();
    await session.send(query);
    const [{ parts, sources = [] }] = session.state.runs;
    expect(parts.find(({ call }) => call).call).toMatchObject({ status: 'succeeded', result: { mode } });
    return sources.map(({ title }) => title.split(' › ')[1]);
  } finally {
    agent.close();
  }
}

test('vector search finds a paraphrase that full text misses', async () => {
  const query = 'How much is postage?';
  expect(await sectionsFor(query, 'text')).toEqual([]);
  expect((await sectionsFor(query, 'vector'))[0]).toBe('Charges');
  expect((await sectionsFor(query, 'hybrid'))[0]).toBe('Charges');
  const embeddedOnFirstUse = defineKnowledge({ documents, embeddings: {} });
  expect((await sectionsFor(query, 'vector', embeddedOnFirstUse))[0]).toBe('Charges');
});

test('hybrid search is good at both paraphrases and keywords', async () => {
  const rates = {};
  for (const mode of ['text', 'vector', 'hybrid']) {
    const rate = { 'unrelated, empty': 0 };
    for (const [kind, list] of Object.entries(questions)) {
      const places = [];
      for (const { query, section } of list) places.push((await sectionsFor(query, mode)).indexOf(section));
      rate[`${kind}, first`] = places.filter((place) => place === 0).length;
      rate[`${kind}, found`] = places.filter((place) => place >= 0).length;
    }
    for (const query of unrelated) if (!(await sectionsFor(query, mode)).length) rate['unrelated, empty']++;
    rates[mode] = rate;
  }
  console.table(rates);
  const { text, vector, hybrid } = rates;
  expect(vector['paraphrases, found']).toBeGreaterThan(text['paraphrases, found'] + 10);
  expect(hybrid['paraphrases, found']).toBeGreaterThan(text['paraphrases, found'] + 10);
  expect(hybrid['keywords, first']).toBeGreaterThanOrEqual(vector['keywords, first']);
  expect(text['keywords, found']).toBe(questions.keywords.length);
});
