import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer, type RequestListener, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { constants } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { gzipSync } from 'node:zlib';
import { within } from '../../sdk/base/waiting.js';
import { createProxy, isForSessions } from '../create-proxy.js';
import { toNodeListener } from '../node/index.js';
import { connectRedis } from './connect-redis.js';
import { sendThroughNodeHttp } from './lean-fetch.js';
import { createLog, levelOf } from './log.js';
import { openSessions, storeName } from './open-sessions.js';
import type { Settings } from './settings.js';
import { CommandError } from './values.js';

/** For the last events to reach readers, once every request has ended. */
const flushMs = 2000;

function report(response: ServerResponse, status: number, body: object): void {
  const headers = { 'content-type': 'application/json', 'cache-control': 'no-store' };
  response.writeHead(status, headers).end(JSON.stringify(body));
}

/** Serves until a signal comes. Throws `CommandError`. */
export async function start(settings: Settings): Promise<void> {
  const { host, port, metricsHost, metricsPort, widgetPath, logLevel, ...times } = settings.server;
  const log = createLog(logLevel, settings.inFlags);
  // Where memory is plentiful, V8 lets the heap reach four times what is in use before it collects.
  setFlagsFromString('--heap-growing-percent=30');
  sendThroughNodeHttp(settings.proxy);
  const redis = settings.redis && (await connectRedis(settings.redis, log));
  await redis?.fault();
  const sessions = settings.sessions && (await openSessions(settings, log));
  const metrics =
    metricsPort === undefined
      ? undefined
      : (await import('./metrics.js')).createMetrics((): number => proxy.openStreams());
  const proxy = createProxy({
    ...settings.proxy,
    redis: redis?.options,
    onRequestEnd(record): void {
      log(levelOf(record), 'request', record);
      metrics?.observe(record);
    },
    onWarning: (warning) => log('warn', 'warning', warning),
  });

  let isDraining = false;
  const ready: RequestListener = async (_request, response) => {
    if (isDraining) return report(response, 503, { status: 'draining' });
    if (!redis || !(await redis.fault())) return report(response, 200, { status: 'ready' });
    report(response, settings.redis?.whenDown === 'count-locally' ? 200 : 503, { status: 'redis_down' });
  };
  const pages = new Map<string | undefined, RequestListener>([
    ['/health', (_request, response) => report(response, 200, { status: 'ok' })],
    ['/ready', ready],
    ...(widgetPath ? widgetFiles(widgetPath) : []),
  ]);
  const toHandlers = toNodeListener((request, connection) =>
    sessions && isForSessions(new URL(request.url).pathname) ? sessions(request) : proxy(request, connection),
  );

  // These bound the arrival of a request. A reply may stream for as long as it needs.
  const timeouts = { headersTimeout: 30_000, requestTimeout: 120_000, keepAliveTimeout: times.idleTimeoutMs };
  const server = createServer(timeouts, (request, response) => {
    if (isDraining) response.setHeader('connection', 'close');
    response.on('finish', () => isDraining && !server.listening && request.socket.end());
    const isRead = request.method === 'GET' || request.method === 'HEAD';
    ((isRead && pages.get(request.url?.split('?')[0])) || toHandlers)(request, response);
  });
  const metricsUrl =
    metrics &&
    `${await listen(createServer(metrics.listener), metricsHost, metricsPort ?? 0, '--metrics-port')}/metrics`;
  const url = await listen(server, host, port, '--port');
  server.on('error', ({ code }: NodeJS.ErrnoException) => log('error', 'accept_failed', { code }));

  onStopSignal(async () => {
    isDraining = true;
    log('info', 'draining', { openStreams: proxy.openStreams() });
    await sleep(times.shutdownDelayMs);
    const closed = new Promise((resolve) => server.close(resolve));
    // Tails do not wait for the grace period: their pages open them again on another replica.
    await Promise.all([proxy.close({ graceMs: times.shutdownGraceMs }), sessions?.close()]);
    await Promise.all([within(closed, { timeoutMs: flushMs }), redis?.close()]);
    log('info', 'stopped');
  });

  const { models, allowedOrigins: origins, upstream } = settings.proxy;
  log('info', 'listening', {
    url,
    metricsUrl,
    aliases: Object.keys(models),
    origins,
    hasKey: Boolean(upstream.apiKey),
    sessions: sessions && storeName(settings.sessions?.database),
  });
}

/** Listens, and gives the URL. `flag` is the one that chooses the port. Throws `CommandError`. */
async function listen(server: Server, host: string, port: number, flag: string): Promise<string> {
  // When another replica goes, all its callers arrive at once.
  await once(server.listen({ host, port, backlog: 4096 }), 'listening').catch(({ code }) => {
    const taken = `port ${port} is in use. Choose another with ${flag}.`;
    throw new CommandError(code === 'EADDRINUSE' ? taken : `cannot listen on ${host}:${port} (${code}).`, 1);
  });
  const bound = server.address() as AddressInfo;
  return `http://${bound.family === 'IPv6' ? `[${bound.address}]` : bound.address}:${bound.port}`;
}

/** The first SIGTERM or SIGINT runs `shutDown` and exits with 0 once the log is written. A second exits at once. */
function onStopSignal(shutDown: () => Promise<void>): void {
  let isStopping = false;
  for (const signal of ['SIGTERM', 'SIGINT'] as const) {
    process.on(signal, async () => {
      if (isStopping) process.exit(128 + constants.signals[signal]);
      isStopping = true;
      await shutDown();
      process.stdout.write('', () => process.exit(0));
    });
  }
}

const folder = new URL('../../browser/', import.meta.url);

/** A listener for each of the widget's files, by its URL path. They are read once, so no request names a file. */
function widgetFiles(mount: string): [string, RequestListener][] {
  return readdirSync(folder)
    .filter((name) => name.endsWith('.js'))
    .map((name) => [`${mount.replace(/\/$/, '')}/${name}`, serving(name)]);
}

function serving(name: string): RequestListener {
  const plain = readFileSync(new URL(name, folder));
  const zipped = gzipSync(plain, { level: 9 });
  const tag = `"${createHash('sha256').update(plain).digest('base64url').slice(0, 22)}"`;
  const headers = {
    'content-type': 'text/javascript; charset=utf-8',
    // A chunk has its content's hash in its name. An entry, such as agent-chat.js or mcp.js, has none.
    'cache-control': /-[\w-]{8}\.js$/.test(name) ? 'public, max-age=31536000, immutable' : 'no-cache',
    etag: `W/${tag}`,
    vary: 'Accept-Encoding',
    // A module script on another origin is fetched with CORS, and these files are no secret.
    'access-control-allow-origin': '*',
    'cross-origin-resource-policy': 'cross-origin',
    'x-content-type-options': 'nosniff',
  };
  return (request, response) => {
    if (request.headers['if-none-match']?.includes(tag)) return void response.writeHead(304, headers).end();
    const takesGzip = /\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))/.test(
      String(request.headers['accept-encoding']),
    );
    const body = takesGzip ? zipped : plain;
    const encoding = takesGzip && { 'content-encoding': 'gzip' };
    response.writeHead(200, { ...headers, ...encoding, 'content-length': body.length }).end(body);
  };
}
