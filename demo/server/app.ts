import { serveStatic } from '@hono/node-server/serve-static';
import { createProxy } from 'agent-chat/proxy';
import { Hono } from 'hono';
import { deskRoutes } from './desk/routes.js';
import { type ModelSource, scriptedSource } from './model-source.js';
import { startPartners } from './report/start-partners.js';
import { inRepository } from './repository.js';

/** The demo site and its proxies, for a server on loopback at `port`. It starts the weekly report's servers. */
export async function createApp(source: ModelSource, port: number): Promise<Hono> {
  const allowedOrigins = [`http://127.0.0.1:${port}`, `http://localhost:${port}`];
  const proxyFor = ({ proxy }: ModelSource) => createProxy({ ...proxy, allowedOrigins, auth: 'anonymous' });
  const proxy = proxyFor(source);
  // The tour has an endpoint of its own, so that its replies can never stand in for the model's.
  const tourProxy = proxyFor(scriptedSource());
  const folder = (path: string, rewriteRequestPath: (path: string) => string) =>
    serveStatic({ root: inRepository(path), rewriteRequestPath });
  const below = (prefix: string) => (path: string) => path.slice(prefix.length);

  const partners = await startPartners(allowedOrigins, source.agent);
  const policy = "default-src 'self'";
  const reportPolicy = `${policy}; connect-src 'self' ${partners.origins.join(' ')}`;

  const app = new Hono();
  app.all('/api/agent/*', (context) => proxy(context.req.raw, context.env as object));
  app.all('/api/tour/*', (context) => tourProxy(context.req.raw, context.env as object));
  app.use((context, next) => {
    context.header('cache-control', 'no-cache');
    context.header('content-security-policy', context.req.path.startsWith('/report') ? reportPolicy : policy);
    return next();
  });
  app.get('/api/demo', (context) => context.json(source.status()));
  app.get('/api/report', async (context) =>
    context.json(await partners.forVisitor(context.req.query('tour') === 'true')),
  );
  app.get('/api/report/activity', (context) =>
    context.json({ reviews: partners.reviews, modelCalls: proxy.openStreams() + tourProxy.openStreams() }),
  );
  app.route('/api/desk', deskRoutes(allowedOrigins));
  app.get('/assets/*', folder('demo/build/assets', below('/assets')));
  app.get('/agent-chat/*', folder('dist/browser', below('/agent-chat')));
  app.get('*', folder('demo/public', pageFile));
  return app;
}

const pageFile = (path: string) => (/\/[^/.]+$/.test(path) ? `${path}.html` : path);
