import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { Readable } from 'node:stream';

/** Like `fetch`, but waits for a slow model. Node's `fetch` gives up after five minutes of silence. */
export async function postJson(url, body, headers) {
  const { request } = new URL(url).protocol === 'https:' ? https : http;
  const sent = request(url, { method: 'POST', headers: { 'content-type': 'application/json', ...headers } });
  const [reply] = await once(sent.end(body), 'response');
  // From here on, a broken connection fails the body.
  sent.on('error', (error) => reply.destroy(error));
  const type = reply.headers['content-type'];
  return new Response(Readable.toWeb(reply), {
    status: reply.statusCode,
    headers: type && { 'content-type': type },
  });
}
