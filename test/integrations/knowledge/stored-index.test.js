import { readFileSync } from 'node:fs';
import { buildIndex, defineKnowledge } from 'agent-chat/knowledge';
import { expect, test } from 'vitest';
import { idsOf, search, serve, startEmbeddings } from './support.js';

// The fixture stands for indexes that sites have already built. Never edit it.
const stored = () => JSON.parse(readFileSync(new URL('../../fixtures/index-1/index.json', import.meta.url)));

test('an index of version 1 opens, and is searched by words and by meaning', async () => {
  const { connection } = await startEmbeddings();
  const tool = defineKnowledge({ index: { ...stored(), addedLater: true }, embeddings: {} });
  expect(idsOf(await search(tool, { query: '快递', mode: 'text' }))).toEqual(['shipping']);
  expect((await search(tool, { query: 'money', mode: 'vector' }, connection)).result.results).toEqual([
    {
      id: 'refunds',
      title: 'Refunds',
      section: 'Timing',
      url: '/refunds#timing',
      text: 'We refund within five days.',
    },
  ]);
});

test('an index of version 1 finds inflected words without being built again', async () => {
  const index = { ...stored(), embeddings: undefined };
  index.documents[0].passages[0].text = 'Rücksendungen sind kostenlos.';
  expect(idsOf(await search(defineKnowledge({ index }), 'Rücksendung'))).toEqual(['refunds']);
});

test('an address is fetched on first use and once, but again after a failure', async () => {
  let requests = 0;
  const url = await serve(() =>
    ++requests === 1 ? new Response('', { status: 503 }) : Response.json(stored()),
  );
  const tool = defineKnowledge({ index: new URL(`${url}/help.json?signature=secret`) });
  expect((await search(tool, 'refund')).error.message).toBe(
    `The index at ${url}/help.json could not be loaded: HTTP 503.`,
  );
  const calls = await Promise.all([search(tool, 'refund'), search(tool, 'courier')]);
  expect([calls.map(idsOf), requests]).toEqual([[['refunds'], ['shipping']], 2]);
});

test.each([
  ['a web page, not JSON', () => '<!doctype html>'],
  ['not whole JSON', () => JSON.stringify(stored()).slice(0, 100)],
  ['not UTF-8', () => Buffer.from(`\ufeff${JSON.stringify(stored())}`, 'utf16le')],
  ['not UTF-8', () => Buffer.from(JSON.stringify(stored()).replace('five', 'fünf'), 'latin1')],
  ['was not made by buildIndex', () => 'null'],
  ['over 64 MB', () => Buffer.alloc(65 * 1024 * 1024, ' ')],
])('an address that gives no index fails the search with "%s"', async (cause, body) => {
  const index = await serve(() => new Response(body()));
  expect((await search(defineKnowledge({ index }), 'refund')).error.message).toContain(cause);
});

test.each([
  ['has version 2, and this release reads up to 1', (index) => Object.assign(index, { version: 2 })],
  ['documents[2].title must be text', (index) => index.documents.push(null)],
  ['documents[0].passages[1].text must be text', (index) => index.documents[0].passages.push({ text: 5 })],
  ['embeddings.vectors must be a list of 2', (index) => index.embeddings.vectors.pop()],
  ['embeddings.vectors[1] must be base64 of 4 bytes', (index) => index.embeddings.vectors.fill('AAAA', 1)],
  ['embeddings.probe.text must be text', (index) => Object.assign(index.embeddings, { probe: null })],
  [
    'more than 5000 passages',
    (index) => Object.assign(index.documents[0], { passages: new Array(5001).fill({ text: 'x' }) }),
  ],
])('a faulty index fails the search with "%s"', async (cause, damage) => {
  const index = stored();
  damage(index);
  expect((await search(defineKnowledge({ index }), 'refund')).error.message).toContain(cause);
});

test.each([
  ['5000 passages', '## Heading\ntext\n'.repeat(5001)],
  ['500000 Chinese', '退款需要七天时间，请您耐心等待。\n\n'.repeat(40_000)],
])('an index of more than %s is not built', async (_, text) => {
  const building = buildIndex({ documents: [{ title: 'Long', text }] });
  await expect(building).rejects.toMatchObject({ code: 'index_too_large' });
});
