import { createProxy } from 'agent-chat/proxy';
import { onTestFinished } from 'vitest';
import { call, callsOf, start } from '../../sdk/support.js';
import { listen } from './listen.js';

export const documents = [
  { id: 'refunds', title: 'Refunds', url: '/refunds', text: 'We refund within five days.' },
  { id: 'shipping', title: 'Shipping', text: 'A courier brings the parcel.' },
];

const topics = [/refund|money/gi, /courier|postman/gi, /damaged/gi, /weather/gi];

/** A simulated embedding model, with one dimension for each of a few topics. */
export const vectorOf = (text) => topics.map((topic) => text.match(topic)?.length ?? 0.01);

export async function serve(handler) {
  const server = await listen(handler);
  onTestFinished(server.close);
  return server.url;
}

/** The real proxy in front of the simulated model. It admits the token `good`, and `reply` can be replaced. */
export async function startEmbeddings() {
  const world = {
    bodies: [],
    vectorOf,
    reply: ({ input }) =>
      Response.json({ data: input.map((text, index) => ({ index, embedding: world.vectorOf(text) })) }),
  };
  world.provider = await serve(async (request) => {
    const body = await request.json();
    world.bodies.push({ ...body, authorization: request.headers.get('authorization') });
    return world.reply(body);
  });
  const proxy = createProxy({
    upstream: { baseURL: world.provider, apiKey: 'provider-key' },
    models: { default: 'chat' },
    embeddingModels: { default: 'simulated', small: 'simulated-small' },
    allowedOrigins: ['https://shop.example'],
    auth: (request) => (request.headers.get('authorization') === 'Bearer good' ? { user: 'one' } : undefined),
  });
  const endpoint = await serve((request) => proxy(request, { address: '127.0.0.1' }));
  world.connection = { endpoint, headers: { authorization: 'Bearer good' } };
  return world;
}

/** Has a scripted model make one search. Gives the call, with the run's sources. */
export async function search(tool, args, options) {
  const given = typeof args === 'string' ? { query: args } : args;
  const { session } = await start([call(tool.name, given), 'Done.'], { tools: [tool], ...options });
  await session.send('Look it up');
  return { ...callsOf(session)[0], sources: session.state.runs[0].sources };
}

export const idsOf = ({ result, error }) => result?.results.map(({ id }) => id) ?? error;
