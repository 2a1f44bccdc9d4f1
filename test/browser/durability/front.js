import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { buffer } from 'node:stream/consumers';

/**
 * Stands before a site's own server, out of the page's reach, and notes each write with the user whose cookie it
 * carries, whether or not the site allows it.
 */
export async function startFront() {
  const users = new Map();
  const front = {
    /** The address of the site's server. */
    target: undefined,
    /** Each as the user's name, the path and any body. */
    writes: [],
    /** Whose cookie the chat last asked about. */
    lastToChat: undefined,
    /** If set, the next write takes effect, and its answer waits for this. */
    answerNextWrite: undefined,
    close: () => server.close().closeAllConnections(),
  };

  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const body = await buffer(request).catch(() => '');
    if (url.endsWith('/identity')) front.lastToChat = users.get(headers.cookie);
    let held;
    if (method === 'POST' && !/\/agent\/|\/sign-/.test(url)) {
      front.writes.push(`${users.get(headers.cookie) ?? 'nobody'} ${url} ${body}`.trim());
      [held, front.answerNextWrite] = [front.answerNextWrite, undefined];
    }
    forward(front.target + url, { method, headers, agent: false }, async (answer) => {
      const cookie = answer.headers['set-cookie']?.[0].split(';')[0];
      if (cookie) users.set(cookie, new URLSearchParams(String(body)).get('name'));
      await held;
      answer.pipe(response.writeHead(answer.statusCode, answer.headers));
    })
      .on('error', () => response.destroy())
      .end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  front.origin = `http://127.0.0.1:${server.address().port}`;
  return front;
}
