import { createServer, type RequestListener, type ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { within } from '../../sdk/base/waiting.js';
import { createProxy } from '../create-proxy.js';
import { toNodeListener } from '../node/to-node-listener.js';
import { connectRedis } from './connect-redis.js';
import { sendThroughNodeHttp } from './lean-fetch.js';
import { listen } from './listen.js';
import { createLog, levelOf } from './log.js';
import { onStopSignal } from './on-stop-signal.js';
import type { Settings } from './settings.js';
import { widgetFiles } from './widget-files.js';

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
  const toProxy = toNodeListener(proxy);

  // These bound the arrival of a request. A reply may stream for as long as it needs.
  const timeouts = { headersTimeout: 30_000, requestTimeout: 120_000, keepAliveTimeout: times.idleTimeoutMs };
  const server = createServer(timeouts, (request, response) => {
    if (isDraining) response.setHeader('connection', 'close');
    response.on('finish', () => isDraining && !server.listening && request.socket.end());
    const isRead = request.method === 'GET' || request.method === 'HEAD';
    ((isRead && pages.get(request.url?.split('?')[0])) || toProxy)(request, response);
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
    await proxy.close({ graceMs: times.shutdownGraceMs });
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
  });
}
