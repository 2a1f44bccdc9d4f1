import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { test as base } from '../../browser/support/fixtures.js';
import { startCommand } from '../../proxy/start-command.js';
import { nginxAddress, startNginx, startRedis } from './servers.js';

export { expect } from '@playwright/test';

export const question = {
  model: 'default',
  stream: true,
  max_tokens: 10_000,
  messages: [{ role: 'user', content: 'Hi' }],
};
export const event = (content) =>
  `data: ${JSON.stringify({ choices: [{ index: 0, delta: { content } }] })}\n\n`;

/** Posts from a chosen loopback address. `text` grows as the reply arrives, and `ended` gives its error code. */
export async function ask(url, { from = '127.0.0.1', headers } = {}) {
  const sent = request(`${url}/chat/completions`, {
    method: 'POST',
    localAddress: from,
    headers,
    agent: false,
  });
  const [response] = await once(sent.end(JSON.stringify(question)), 'response');
  const reply = { status: response.statusCode, text: '' };
  response.setEncoding('utf8').on('data', (text) => {
    reply.text += text;
  });
  reply.ended = once(response, 'end').then(
    () => /"code":"(\w+)"/.exec(reply.text)?.[1],
    () => 'cut',
  );
  return reply;
}

/** Counters start afresh on the clock's minute and day, so a test keeps clear of the turn. */
export async function clearOf(periodMs, needsMs) {
  const leftMs = periodMs - (Date.now() % periodMs);
  if (leftMs < needsMs) await sleep(leftMs + 50);
}

/** A mock provider that writes one event and holds each stream open until `finish`. */
async function startProvider() {
  const streams = [];
  const server = createServer((incoming, response) => {
    incoming.resume();
    streams.push(response);
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write(event('One'));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const finish = (tokens = 1000) => {
    const usage = JSON.stringify({ choices: [], usage: { prompt_tokens: tokens, completion_tokens: 0 } });
    for (const stream of streams) if (!stream.writableEnded) stream.end(`data: ${usage}\n\ndata: [DONE]\n\n`);
  };
  const stop = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}`, streams, finish, stop };
}

export const test = base.extend({
  /** A real Redis and a mock provider, with ways to start replicas and nginx. All end with the test. */
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  stack: async ({}, use) => {
    await clearOf(86_400_000, 60_000);
    const folder = mkdtempSync(join(tmpdir(), 'replicas-'));
    const started = [];
    const keep = (server) => {
      started.unshift(server);
      return server;
    };
    const stack = {
      provider: keep(await startProvider()),
      redis: keep(await startRedis(folder)),
      keep,
      async restartRedis(args) {
        stack.redis = keep(await startRedis(folder, stack.redis.port, args));
      },
      command(args = [], env = {}) {
        const running = startCommand(['--port', '0', '--trusted-proxy', nginxAddress, ...args], {
          OPENAI_BASE_URL: stack.provider.url,
          OPENAI_MODEL: 'mock',
          AGENT_CHAT_ORIGINS: 'https://shop.example',
          AGENT_CHAT_AUTH: 'anonymous',
          AGENT_CHAT_MAX_OUTPUT_TOKENS: '10000',
          AGENT_CHAT_REDIS_URL: stack.redis.url,
          ...env,
        });
        return keep({ ...running, stop: () => running.child.kill('SIGKILL') });
      },
      async replica(args, env) {
        const running = stack.command(args, env);
        return { ...running, url: (await running.logged('listening')).url };
      },
      async pair(args, env) {
        const replicas = await Promise.all([stack.replica(args, env), stack.replica(args, env)]);
        const { url } = keep(
          await startNginx(
            folder,
            replicas.map((replica) => replica.url),
          ),
        );
        return { url, replicas };
      },
    };
    await use(stack);
    for (const server of started) await server.stop();
    rmSync(folder, { recursive: true });
  },
});
