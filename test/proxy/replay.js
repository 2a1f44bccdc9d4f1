import { start, tool } from '../sdk/support.js';
import { setUp, streamHeaders } from './harness.js';
import { data, delta } from './provider-harness.js';

/** A refusal as a mock gives it. `error` is the provider's words, or its whole error. */
export const refusing = (status, error, fields) => ({
  status,
  body: { error: typeof error === 'string' ? { message: error, ...fields } : error },
});

/** Calls `look` in answer to a user, and answers "Seen" to its result, in either API. */
function replyTo({ messages, input, tools }) {
  const last = (messages ?? input).at(-1);
  const calls = tools && last.role === 'user';
  if (messages) {
    const call = { index: 0, id: 'call00001', type: 'function', function: { name: 'look', arguments: '{}' } };
    return [calls ? delta({ tool_calls: [call] }, 'tool_calls') : delta({ content: 'Seen' }, 'stop')];
  }
  const item = calls
    ? { type: 'function_call', call_id: 'call00001', name: 'look', arguments: '{}' }
    : { type: 'message', content: [{ type: 'output_text', text: 'Seen' }] };
  return [{ type: 'response.completed', response: { status: 'completed', output: [item] } }];
}

/**
 * The real proxy on loopback, before a mock provider. `answer(body, url, count)` gives a refusal, a list of
 * events, or nothing for the usual reply. With `direct`, an agent talks to the mock and not to the proxy.
 */
export async function replay(answer, { direct, ...options } = {}) {
  const warnings = [];
  const records = [];
  const reply = (response) => {
    const { body, url } = world.requests.at(-1);
    // Only the proxy has this route.
    if (url.endsWith('/identity')) return world.requests.pop().response.writeHead(404).end();
    const given = answer(body, url, world.requests.length) || replyTo(body);
    if (Array.isArray(given)) response.writeHead(200, streamHeaders).end(`${data(...given)}data: [DONE]\n\n`);
    else
      response
        .writeHead(given.status, { 'content-type': 'application/json' })
        .end(JSON.stringify(given.body));
  };
  const world = await setUp({
    reply,
    onWarning: (warning) => warnings.push(warning),
    onRequestEnd: (record) => records.push(record),
    ...options,
  });
  const endpoint = direct ? world.baseURL : world.endpoint;
  return {
    ...world,
    warnings,
    records,
    bodies: () => world.requests.map(({ body }) => body),
    paths: () => world.requests.map(({ url }) => url.replace('/v1/', '')),
    /** Posts one request to its end, and gives the status. */
    async ask(fields) {
      const response = await world.post({
        stream: true,
        messages: [{ role: 'user', content: 'Hi' }],
        ...fields,
      });
      await response.text();
      return response.status;
    },
    /** A session of a real agent, with the tool `look`. */
    async session(more) {
      return (await start([], { model: 'default', endpoint, tools: [tool('look', 'read')], ...more }))
        .session;
    },
  };
}

export const seen = { status: 'completed', text: 'Seen' };
