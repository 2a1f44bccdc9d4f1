import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { serve } from '@hono/node-server';
import { createProxy } from 'agent-chat/proxy';
import { Hono } from 'hono';
import { createBackend } from './backend.js';
import { library } from './libraries.js';
import { createProvider, providerKey } from './provider.js';

const strictPolicy =
  "default-src 'self'; require-trusted-types-for 'script'; trusted-types lit-html 'allow-duplicates'";

export const widgetScript = '<script type="module" src="/agent-chat/agent-chat.js"></script>';
export const shopScript = '<script type="module" src="/pages/shop.js"></script>';

/** The usual test page: the element with the given attributes, and the shop's tools. */
export function shopPage(attributes = 'endpoint="/api/agent"') {
  return `<agent-chat ${attributes}></agent-chat>${widgetScript}${shopScript}`;
}

/** The same, with an outside approver, a workflow, and a refund tool that describes itself. */
export function deskPage(attributes = '') {
  return `<agent-chat endpoint="/api/agent" ${attributes}></agent-chat>${widgetScript}<script type="module" src="/pages/desk.js"></script>`;
}

/**
 * A site on loopback: the built widget, test pages under a strict CSP, the real proxy in front of a
 * scripted provider, and a backend that counts what tools do.
 */
export async function startSite() {
  const app = new Hono();
  const server = serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0, overrideGlobalObjects: false });
  await once(server, 'listening');
  const { port } = server.address();
  const url = `http://127.0.0.1:${port}`;

  const site = {
    url,
    port,
    provider: createProvider(),
    backend: createBackend(),
    /** The body of the page at each path. */
    pages: { '/': shopPage(), '/desk': deskPage() },
    /** More for the head of every page. */
    head: '',
    /** The Content Security Policy of the pages. */
    policy: strictPolicy,
    /** Overrides of the proxy's options, read at each request. */
    proxyOptions: {},
    /** A session server's handler, to mount beside the proxy. */
    sessions: undefined,
    /** The headers of each request for a model that reached the proxy. */
    proxyRequests: [],
    close() {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(resolve));
    },
  };

  app.post('/api/agent/journal/*', ({ req }, next) => site.sessions?.(req.raw) ?? next());
  app.all('/api/agent/*', ({ req }) => {
    if (!req.path.endsWith('/identity')) site.proxyRequests.push(req.header());
    const { apiKey = providerKey, ...options } = site.proxyOptions;
    const proxy = createProxy({
      upstream: { baseURL: `${url}/provider`, apiKey },
      models: { default: 'scripted', fast: 'scripted-fast' },
      allowedOrigins: [url],
      auth: 'anonymous',
      ...options,
    });
    return proxy(req.raw, { address: '127.0.0.1' });
  });
  app.get('/sign-in/:user', (context) => {
    const user = context.req.param('user');
    context.header('set-cookie', `user=${user}; Path=/; HttpOnly; Max-Age=${user === 'nobody' ? 0 : 3600}`);
    context.header('cache-control', 'no-store');
    return context.html('<!doctype html><title>Signed in</title>');
  });
  app.post('/provider/*', ({ req }) => site.provider.handler(req.raw));
  app.post('/backend/:tool', ({ req }) => site.backend.handler(req.param('tool'), req.raw));
  app.get('/agent-chat/:file{[\\w.-]+}', ({ req }) => file(`../../../dist/browser/${req.param('file')}`));
  app.get('/pages/:file{[\\w.-]+}', ({ req }) => file(`pages/${req.param('file')}`));
  app.get('/library/:path{.+}', ({ req }) => library(req.param('path')));
  app.get('/favicon.ico', () => new Response(null, { status: 204 }));
  app.get('*', (context) => {
    const body = site.pages[context.req.path];
    if (body === undefined) return context.notFound();
    context.header('content-security-policy', site.policy);
    return context.html(`<!doctype html><html lang="en"><title>Test shop</title>
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <link rel="stylesheet" href="/pages/page.css">${site.head}<body>${body}`);
  });
  return site;
}

async function file(path) {
  const type = path.endsWith('.css') ? 'text/css' : 'text/javascript';
  return new Response(await readFile(new URL(path, import.meta.url)), { headers: { 'content-type': type } });
}
