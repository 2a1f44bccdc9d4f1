import { buildIndex, defineKnowledge } from 'agent-chat/knowledge';
import { expect, test } from 'vitest';
import { call, deferred, never, start } from '../../sdk/support.js';
import { documents, idsOf, search, serve, startEmbeddings, vectorOf } from './support.js';

const byMeaning = { query: 'money', mode: 'vector' };

test('modes are offered only with embeddings', () => {
  expect(defineKnowledge({ documents }).inputSchema.properties).not.toHaveProperty('mode');
  const { mode } = defineKnowledge({ documents, embeddings: {} }).inputSchema.properties;
  expect(mode.enum).toEqual(['text', 'vector', 'hybrid']);
});

test("each mode searches as it says, through the agent's endpoint", async () => {
  const { connection, bodies } = await startEmbeddings();
  const tool = defineKnowledge({ documents, embeddings: {} });
  const ids = async (query, mode) => idsOf(await search(tool, { query, mode }, connection));
  expect(await ids('money parcel', 'text')).toEqual(['shipping']);
  expect(bodies).toEqual([]);
  expect(await ids('money parcel', 'vector')).toEqual(['refunds']);
  expect(await ids('money parcel')).toEqual(['refunds', 'shipping']);
  expect(await ids('weather', 'vector')).toEqual([]);
});

test('headers are refreshed after a 401', async () => {
  const { connection } = await startEmbeddings();
  const headers = ({ refresh }) => ({ authorization: refresh ? 'Bearer good' : 'Bearer expired' });
  const tool = defineKnowledge({ documents, embeddings: {} });
  expect(idsOf(await search(tool, byMeaning, { ...connection, headers }))).toEqual(['refunds']);
});

test("the agent's headers go neither to another endpoint nor to the index's address", async () => {
  const { connection, provider, bodies } = await startEmbeddings();
  const built = await buildIndex({ documents, embeddings: connection });
  bodies.length = 0;
  const index = await serve(({ headers }) => {
    bodies.push({ authorization: headers.get('authorization') });
    return Response.json(built);
  });
  const tool = defineKnowledge({ index, embeddings: { endpoint: provider } });
  expect(idsOf(await search(tool, byMeaning, connection))).toEqual(['refunds']);
  expect(bodies.map(({ authorization }) => authorization)).toEqual([null, null, null]);
});

test('passages are embedded once and in batches, across parallel searches and a failure', async () => {
  const world = await startEmbeddings();
  const many = Array.from({ length: 300 }, (_, at) => ({ title: `Page ${at}`, text: 'refund' }));
  const tool = defineKnowledge({ documents: many, embeddings: { batchSize: 256 } });
  const { reply } = world;
  world.reply = (body) => (world.bodies.length === 2 ? new Response('', { status: 400 }) : reply(body));
  const calls = await Promise.all([1, 2, 3].map(() => search(tool, byMeaning, world.connection)));
  expect(calls.map(({ status }) => status).sort()).toEqual(['failed', 'succeeded', 'succeeded']);
  expect(world.bodies.map(({ input }) => input.length)).toEqual([256, 44, 44, 1, 1]);
});

test('an index remembers its model, dimensions and query prefix, and its passages are not embedded again', async () => {
  const { connection, bodies } = await startEmbeddings();
  const embeddings = {
    ...connection,
    model: 'small',
    dimensions: 4,
    queryPrefix: 'q: ',
    passagePrefix: 'p: ',
  };
  const index = await buildIndex({ documents, embeddings });
  expect(JSON.stringify(index)).not.toMatch(/good|127\.0/);
  expect(bodies.splice(0).at(-1).input[0]).toBe('p: Refunds\nWe refund within five days.');
  expect(idsOf(await search(defineKnowledge({ index, embeddings: {} }), byMeaning, connection))).toEqual([
    'refunds',
  ]);
  expect(bodies).toMatchObject([
    { input: [index.embeddings.probe.text] },
    { model: 'simulated-small', dimensions: 4, input: ['q: money'] },
  ]);
});

test.each([
  [(text) => [...vectorOf(text), 0], 'gives 5 dimensions, and the index has 4'],
  [(text) => vectorOf(text).reverse(), 'is not the one that built the index'],
])('a model that has changed behind its alias is noticed (%#)', async (changed, message) => {
  const world = await startEmbeddings();
  const index = await buildIndex({ documents, embeddings: world.connection });
  world.vectorOf = changed;
  const { error } = await search(defineKnowledge({ index, embeddings: {} }), byMeaning, world.connection);
  expect(error.message).toContain(message);
});

test('vectors that come out of order go to the right passages', async () => {
  const world = await startEmbeddings();
  world.reply = ({ input }) =>
    Response.json({ data: input.map((text, index) => ({ index, embedding: vectorOf(text) })).reverse() });
  expect(
    idsOf(await search(defineKnowledge({ documents, embeddings: {} }), byMeaning, world.connection)),
  ).toEqual(['refunds']);
});

const vectors =
  (...list) =>
  () =>
    Response.json({ data: list.map((embedding) => ({ embedding })) });

test.each([
  ['HTTP 503', () => new Response('', { status: 503 })],
  ['did not answer in time', never, 100],
  [
    'did not answer in time',
    () => new Response(new ReadableStream({ start: (body) => body.enqueue(Buffer.from('{')) })),
    100,
  ],
  ['a web page, not JSON', () => new Response('<html>')],
  ['is over 1 MB', () => new Response(' '.repeat(2_000_000))],
  ['1 vectors for 2 texts', vectors([1])],
  ['not a list of numbers', vectors([1], [null])],
  ['no direction', vectors([1], [0])],
  ['differ in length', vectors([1], [1, 2])],
])(
  'when the endpoint fails with "%s", hybrid search falls back and vector search fails',
  async (cause, reply, timeoutMs) => {
    const endpoint = await serve(reply);
    const tool = defineKnowledge({ documents, embeddings: { endpoint, timeoutMs } });
    const { result } = await search(tool, 'courier');
    expect(result).toMatchObject({
      mode: 'text',
      results: [{ id: 'shipping' }],
      note: expect.stringContaining(cause),
    });
    const { error } = await search(tool, byMeaning);
    expect(error.message).toContain(cause);
    expect(error.message).toContain(endpoint);
  },
);

test('an index without vectors is searched by words, and says why', async () => {
  const tool = defineKnowledge({ index: await buildIndex({ documents }), embeddings: {} });
  expect((await search(tool, 'courier')).result).toMatchObject({
    mode: 'text',
    note: expect.stringContaining('has no vectors'),
  });
});

test('Stop closes the request for vectors', async () => {
  const [asked, closed] = [deferred(), deferred()];
  const endpoint = await serve(({ signal }) => {
    signal.addEventListener('abort', closed.resolve);
    asked.resolve();
    return never();
  });
  const tools = [defineKnowledge({ documents, embeddings: { endpoint, timeoutMs: 600_000 } })];
  const { session } = await start([call('searchKnowledge', byMeaning)], { tools });
  const sent = session.send('Look it up');
  await asked.promise;
  await session.stop();
  await closed.promise;
  expect((await sent).status).toBe('stopped');
});

test('a build waits out a rate limit, but not a refusal', async () => {
  const world = await startEmbeddings();
  const { reply } = world;
  world.reply = (body) =>
    world.bodies.length === 2
      ? new Response('', { status: 429, headers: { 'retry-after-ms': '5' } })
      : reply(body);
  const index = await buildIndex({ documents, embeddings: { endpoint: world.provider } });
  expect([index.embeddings.vectors.length, world.bodies.length]).toEqual([2, 3]);
  await expect(
    buildIndex({ documents, embeddings: { ...world.connection, model: 'other' } }),
  ).rejects.toMatchObject({
    code: 'embeddings_failed',
    message: expect.stringContaining('"other"'),
  });
});
