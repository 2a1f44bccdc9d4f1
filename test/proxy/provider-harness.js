import { createProxy } from 'agent-chat/proxy';
import OpenAI from 'openai';
import { answer, key, streamHeaders } from './harness.js';

export const user = (content) => ({ role: 'user', content });
export const call = (id, given = '{}') => ({
  id,
  type: 'function',
  function: { name: 'find', arguments: given },
});
export const calling = (...calls) => ({ role: 'assistant', content: null, tool_calls: calls });
export const result = (id, content = 'ok') => ({ role: 'tool', tool_call_id: id, content });
export const tool = (parameters) => ({ type: 'function', function: { name: 'find', parameters } });

export const data = (...events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');
export const delta = (fields, reason = null) => ({
  choices: [{ index: 0, delta: fields, finish_reason: reason }],
});
export const stream = (...chunks) =>
  new Response(ReadableStream.from(chunks.map((chunk) => Buffer.from(chunk))), { headers: streamHeaders });
export const refuse = (message, status = 400, fields = {}) =>
  Response.json({ error: { message, ...fields } }, { status });

/** The JSON of each event in a stream. */
export const eventsOf = (text) => [...text.matchAll(/^data: (\{.*)$/gm)].map(([, json]) => JSON.parse(json));

/** The proxy before a simulated provider in this process. No request opens a socket, whatever its URL. */
export function simulate({ reply = () => stream(answer), upstream, ...options } = {}) {
  const sent = [];
  const records = [];
  const fetch = async (request) => {
    const seen = {
      url: request.url,
      headers: Object.fromEntries(request.headers),
      signal: request.signal,
      request,
    };
    seen.body = await request.json();
    sent.push(seen);
    return reply(seen.body, seen);
  };
  const { models = { default: 'first' } } = options;
  const proxy = createProxy({
    allowedOrigins: ['https://shop.example'],
    auth: 'anonymous',
    limits: {
      user: { requestsPerMinute: Infinity, tokensPerDay: Infinity },
      total: { tokensPerDay: Infinity },
    },
    onRequestEnd: (record) => records.push(record),
    ...options,
    models: typeof models === 'function' ? models(fetch) : models,
    upstream: {
      ...(!upstream?.provider && { baseURL: 'http://model.invalid/v1' }),
      apiKey: key,
      ...upstream,
      fetch,
    },
  });
  const handle = (url, init) => proxy(new Request(url, init), { address: '203.0.113.1' });
  const post = (fields, init) =>
    handle('http://proxy.invalid/chat/completions', {
      method: 'POST',
      body: JSON.stringify({ stream: true, messages: [user('Hello')], ...fields }),
      ...init,
    });
  const ask = async (fields) => (await post(fields)).text();
  return {
    sent,
    records,
    post,
    ask,
    client: new OpenAI({ baseURL: 'http://proxy.invalid', apiKey: 'unused', maxRetries: 0, fetch: handle }),
    /** The last body that the provider got for this request. */
    async fitted(fields) {
      await ask(fields);
      return sent.at(-1).body;
    },
  };
}
