import { createHash } from 'node:crypto';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { postJson } from '../eval/post-json.js';

/**
 * Gives a function that posts a model request and resolves to the `Response`. It waits as long as the model takes,
 * which `fetch` would not. `record` names a file of replies, and a request that is in it is not sent again.
 */
export function endpointClient({ endpoint, model, apiKey, record }) {
  const lines = record && existsSync(record) ? readFileSync(record, 'utf8').split('\n').filter(Boolean) : [];
  const replies = new Map(lines.map((line) => JSON.parse(line)));

  async function post(request) {
    const response = await postJson(
      `${endpoint.replace(/\/$/, '')}/chat/completions`,
      JSON.stringify({ ...request, model, stream: true }),
      apiKey && { authorization: `Bearer ${apiKey}` },
    );
    const body = await response.text();
    if (response.status !== 200) throw new Error(`It answered ${response.status}: ${body.slice(0, 200)}`);
    return { type: response.headers.get('content-type'), body };
  }

  return async (request) => {
    // The clock, and the ids that the SDK draws for calls that came with none, differ in each run.
    const stable = JSON.stringify([model, request], (key, value) =>
      /^(id|tool_call_id)$/.test(key) && typeof value === 'string' ? undefined : value,
    ).replace(/\d\d:\d\d GMT/g, '');
    const key = createHash('sha256').update(stable).digest('hex');
    if (!replies.has(key)) {
      replies.set(key, await post(request));
      if (record) appendFileSync(record, `${JSON.stringify([key, replies.get(key)])}\n`);
    }
    const { type, body } = replies.get(key);
    return new Response(body, { headers: { 'content-type': type } });
  };
}
