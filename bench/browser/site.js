import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { gzipSync } from 'node:zlib';
import { serve } from '@hono/node-server';
import { Hono } from 'hono';

const types = { js: 'text/javascript', css: 'text/css', html: 'text/html', json: 'application/json' };
const bundles = {
  'agent-chat': new URL('../../dist/browser/', import.meta.url),
  'deep-chat': new URL('../node_modules/deep-chat/dist/', import.meta.url),
  persona: new URL('../node_modules/@runtypelabs/persona/dist/', import.meta.url),
};

/**
 * Serves, on a free loopback port, the built widget under `/agent-chat/` and the peers' published files under
 * `/deep-chat/` and `/persona/`.
 * @param {object} options
 * @param {Record<string, string>} [options.pages] The body of the page at each path.
 * @param {Record<string, URL>} [options.folders] Further folders of files, each served under `/<name>/`.
 * @param {(app: Hono) => void} [options.routes] Adds the benchmark's own routes.
 * @param {import('hono').Handler} [options.identity] Says who is signed in. By default there is no such route.
 * @param {boolean} [options.gzip] Compresses the files, each once.
 */
export async function startSite({
  pages = {},
  folders = {},
  routes,
  identity = (context) => context.notFound(),
  gzip,
}) {
  const zipped = new Map();
  const app = new Hono();
  // A benchmark's routes must not take this question for a model call.
  app.use((context, next) => (context.req.path.endsWith('/identity') ? identity(context) : next()));
  routes?.(app);
  for (const [name, folder] of Object.entries({ ...bundles, ...folders }))
    app.get(`/${name}/:file{[\\w.-]+}`, async (context) => {
      const file = context.req.param('file');
      const bytes = await readFile(new URL(file, folder)).catch(() => undefined);
      if (!bytes) return context.notFound();
      context.header('content-type', types[file.split('.').at(-1)] ?? 'text/plain');
      if (!gzip) return context.body(bytes);
      const { path } = context.req;
      if (!zipped.has(path)) zipped.set(path, gzipSync(bytes, { level: 9 }));
      return context.body(zipped.get(path), 200, { 'content-encoding': 'gzip' });
    });
  for (const [path, body] of Object.entries(pages))
    app.get(path, (context) =>
      context.html(`<!doctype html><html lang="en"><title>Benchmark</title><link rel="icon" href="data:,">
        <body style="margin: 0">${body}`),
    );

  const server = serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0, overrideGlobalObjects: false });
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
