// Serves the three apps on loopback, each with the widget and `pageTools()`. The apps know nothing of either.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { serve } from '@hono/node-server';
import { Hono } from 'hono';
import { buildApps } from './build.js';
import { createData } from './data.js';

const titles = { mui: 'Sales desk', antd: 'Stock room', webawesome: 'Help desk' };
const widgetFolder = fileURLToPath(new URL('../../../dist/browser', import.meta.url));

const pageOf = (
  library,
) => `<!doctype html><html lang="en"><meta charset="utf-8"><title>${titles[library]}</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
${library === 'mui' ? '' : `<link rel="stylesheet" href="/bundles/${library}/main.css">`}
<div id="root"></div>
<agent-chat endpoint="/model" mode="floating" open></agent-chat>
<script type="module" src="/bundles/${library}/main.js"></script>
<script type="module" src="/agent.js"></script>`;

const agentScript = (options) => `import '/agent-chat/agent-chat.js';
import { pageTools } from '/agent-chat/page.js';
const chat = document.querySelector('agent-chat');
chat.options = ${JSON.stringify(options)};
for (const tool of pageTools()) chat.registerTool(tool);`;

async function file(...parts) {
  const type = parts.at(-1).endsWith('.css') ? 'text/css' : 'text/javascript';
  return new Response(await readFile(join(...parts)), { headers: { 'content-type': type } });
}

function backend(data, delayMs) {
  return new Hono().all('/:collection/:id?', async (context) => {
    const { method } = context.req;
    const { collection, id } = context.req.param();
    const values = ['POST', 'PATCH'].includes(method) && (await context.req.json());
    await sleep(delayMs);
    const rows = data[collection];
    const row = rows?.find((other) => String(other.id) === id);
    if (!(id ? row : rows)) return context.notFound();
    if (method === 'POST') {
      rows.push({ ...values, id: Math.max(...rows.map((other) => other.id)) + 1 });
      return context.json(rows.at(-1));
    }
    if (method === 'PATCH') Object.assign(row, values);
    if (method === 'DELETE') rows.splice(rows.indexOf(row), 1);
    return context.json(row ?? rows);
  });
}

/**
 * Starts a site with data of its own, whose apps are at `/mui/`, `/antd/` and `/webawesome/`. `model` answers the
 * widget's requests for a completion, `options` are the widget's, and `delayMs` is the time that the backend takes.
 */
export async function serveApps({ model, options = {}, delayMs = 300 } = {}) {
  const bundles = buildApps();
  const data = createData();
  const app = new Hono()
    .route('/api', backend(data, delayMs))
    .post('/model/chat/completions', ({ req }) => model(req.raw))
    .get('/agent.js', (context) =>
      context.body(agentScript(options), 200, { 'content-type': 'text/javascript' }),
    )
    .get('/agent-chat/:file{[\\w.-]+}', ({ req }) => file(widgetFolder, req.param('file')))
    .get('/bundles/:library{\\w+}/:file{main\\.\\w+}', ({ req }) =>
      file(bundles, req.param('library'), req.param('file')),
    )
    .get('/favicon.ico', (context) => context.body(null, 204));
  for (const library of Object.keys(titles)) {
    app.get(`/${library}/*`, (context) =>
      context.html(pageOf(library), 200, {
        'content-security-policy': "default-src 'self' data:; style-src 'self' 'unsafe-inline'",
      }),
    );
  }
  const server = serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0, overrideGlobalObjects: false });
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** The backend's rows by collection, as they are now. */
    data,
    close: () => server.close().closeAllConnections(),
  };
}
