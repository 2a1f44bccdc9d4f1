import type { RequestListener } from 'node:http';
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { RequestRecord } from '../request-record.js';

const buckets = [0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 20, 40, 80, 160, 320];

/** Every label's values come from the settings or the proxy's own codes, so no caller can add a series. */
export function createMetrics(openStreams: () => number) {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });
  const describe = (name: string, help: string, ...labelNames: string[]) => ({
    name: `agent_chat_${name}`,
    help,
    labelNames,
    registers: [registry],
  });
  const counter = (...given: Parameters<typeof describe>) => new Counter(describe(...given));
  const histogram = (name: string, help: string) =>
    new Histogram({ ...describe(name, help, 'route', 'alias'), buckets });

  const requests = counter('requests_total', 'Requests that have ended.', 'route', 'alias', 'status', 'code');
  const duration = histogram(
    'request_duration_seconds',
    'From arrival to end, of requests for a known alias.',
  );
  const firstOutput = histogram('first_output_seconds', "From arrival to the provider's first output.");
  const tokens = counter('tokens_total', 'Tokens as the provider reported them.', 'alias', 'model', 'kind');
  const cached = counter(
    'cache_tokens_total',
    'Input tokens read from the prompt cache, or written to it.',
    'alias',
    'model',
    'kind',
  );
  const charged = counter('charged_tokens_total', 'Tokens that budgets were charged.', 'alias');
  const cost = counter('cost_total', 'Reported tokens at the prices given.', 'alias', 'model');
  const local = counter('counted_locally_total', 'Requests counted in memory because Redis was down.');
  const open = new Gauge(describe('open_streams', 'Calls to the provider that are under way.'));

  function observe(record: RequestRecord): void {
    const { route = '', alias = '', model = '', status, code = '' } = record;
    requests.inc({ route, alias, status, code });
    if (alias) duration.observe({ route, alias }, record.durationMs / 1000);
    if (record.firstOutputMs !== undefined)
      firstOutput.observe({ route, alias }, record.firstOutputMs / 1000);
    if (record.inputTokens) tokens.inc({ alias, model, kind: 'input' }, record.inputTokens);
    if (record.outputTokens) tokens.inc({ alias, model, kind: 'output' }, record.outputTokens);
    if (record.cachedInputTokens) cached.inc({ alias, model, kind: 'read' }, record.cachedInputTokens);
    if (record.cacheWriteTokens) cached.inc({ alias, model, kind: 'write' }, record.cacheWriteTokens);
    if (record.chargedTokens) charged.inc({ alias }, record.chargedTokens);
    if (record.cost) cost.inc({ alias, model }, record.cost);
    if (record.countedLocally) local.inc();
  }

  const listener: RequestListener = (request, response) => {
    if (request.url?.split('?')[0] !== '/metrics') return void response.writeHead(404).end();
    open.set(openStreams());
    registry.metrics().then(
      (text) => response.writeHead(200, { 'content-type': registry.contentType }).end(text),
      () => response.writeHead(500).end(),
    );
  };
  return { observe, listener };
}
