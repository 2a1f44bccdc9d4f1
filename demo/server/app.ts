import { randomUUID } from 'node:crypto';
import { serveStatic } from '@hono/node-server/serve-static';
import { createProxy } from 'agent-chat/proxy';
import { Hono } from 'hono';
import { detectLanguage, languageOf } from './choose-language.js';
import { serveConversations } from './conversations.js';
import { deskRoutes } from './desk/routes.js';
import { type ModelSource, scriptedSource } from './model-source.js';
import { pageRoutes } from './pages/routes.js';
import { priceRoutes } from './prices/routes.js';
import { startPartners } from './report/start-partners.js';
import { inRepository } from './repository.js';
import { createSessions } from './sessions.js';

/** The demo site, its proxies and its session server, for a server on loopback at `port`. It starts the weekly report's servers. */
export async function createApp(source: ModelSource, port: number, database: string): Promise<Hono> {
  const allowedOrigins = [`http://127.0.0.1:${port}`, `http://localhost:${port}`];
  const sessions = createSessions(port);

  // This is all that the assistant is told of the sign-in. Each visitor's history follows from it.
  const signedIn = (request: Request) => sessions.callerOf(request, 'member');
  // The compliance agent runs on a server, and has no cookie.
  const complianceKey = randomUUID();
  const auth = [signedIn, { apiKeys: [{ key: complianceKey, user: 'compliance' }] }];

  const proxyFor = ({ proxy }: ModelSource) => createProxy({ ...proxy, allowedOrigins, auth });
  const proxy = proxyFor(source);
  // The tour has an endpoint of its own, so that its replies can never stand in for the model's.
  const tourProxy = proxyFor(scriptedSource());
  const folder = (path: string, prefix = '') =>
    serveStatic({ root: inRepository(path), rewriteRequestPath: (asked) => asked.slice(prefix.length) });

  const headers = { authorization: `Bearer ${complianceKey}` };
  const partners = await startPartners(allowedOrigins, { ...source.agent, headers });
  const policy = "default-src 'self'";
  const reportPolicy = `${policy}; connect-src 'self' ${partners.origins.join(' ')}`;

  const conversations = serveConversations(database, allowedOrigins, sessions);
  await conversations.ready();

  const app = new Hono();
  app.all('/api/sessions/*', (context) => conversations(context.req.raw));
  app.all('/api/agent/*', (context) => proxy(context.req.raw, context.env as object));
  app.all('/api/tour/*', (context) => tourProxy(context.req.raw, context.env as object));
  app.use((context, next) => {
    context.header('cache-control', 'no-cache');
    context.header('content-security-policy', context.req.path.startsWith('/report') ? reportPolicy : policy);
    return next();
  });
  app.get('/api/demo', (context) => context.json(source.status()));
  app.get('/api/report', detectLanguage, async (context) => {
    const caller = signedIn(context.req.raw);
    if (!caller) return context.text('Sign in first.', 401);
    const isTouring = context.req.query('tour') === 'true';
    return context.json(
      await partners.forVisitor({ user: caller.user, isTouring, language: languageOf(context) }),
    );
  });
  app.get('/api/report/activity', (context) =>
    context.json({ reviews: partners.reviews, modelCalls: proxy.openStreams() + tourProxy.openStreams() }),
  );
  app.route('/api/desk', deskRoutes(allowedOrigins, sessions));
  app.route('/api/prices', priceRoutes(allowedOrigins, sessions));
  app.route('/', pageRoutes(sessions));
  app.get('/assets/*', folder('demo/build/assets', '/assets'));
  app.get('/agent-chat/*', folder('dist/browser', '/agent-chat'));
  app.get('*', folder('demo/public'));
  return app;
}
