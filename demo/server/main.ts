import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { Hono } from 'hono';
import { createApp } from './app.js';
import { openModelSource } from './model-source.js';
import { inRepository } from './repository.js';
import { help, readSettings, withEnvFile } from './settings.js';

async function start(): Promise<void> {
  const settings = readSettings(process.argv.slice(2), withEnvFile(inRepository('.env'), process.env));
  if (settings === 'help') return console.log(help);

  // The port is claimed first, so that a clash shows before a long download and not after it.
  let app: Hono | undefined;
  const starting = () =>
    new Response('The demo is starting. The terminal shows its progress.', { status: 503 });
  const server = createServer(getRequestListener((request, env) => app?.fetch(request, env) ?? starting()));
  await once(server.listen(settings.port, '127.0.0.1'), 'listening').catch((error) => {
    if (error.code !== 'EADDRINUSE') throw error;
    throw new Error(
      `Port ${settings.port} is in use. Choose another, or any free one: npm start -- --port 0`,
    );
  });
  const { port } = server.address() as AddressInfo;

  const source = await openModelSource(settings.model);
  app = await createApp(source, port);
  console.log(`Model (${source.source}): ${source.summary}`);
  console.log(`The demo is at http://127.0.0.1:${port}/`);
}

start().catch((error) => {
  console.error(error instanceof Error ? error.message : error);
  process.exit(1);
});
