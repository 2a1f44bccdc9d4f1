import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { createApp } from './app.js';
import { openModelSource } from './model-source.js';
import { inRepository } from './repository.js';
import { help, readSettings, withEnvFile } from './settings.js';

async function start(): Promise<void> {
  const env = withEnvFile(inRepository('.env'), process.env);
  const settings = readSettings(process.argv.slice(2), env);
  if (settings === 'help') return console.log(help);

  const server = createServer();
  await once(server.listen(settings.port, '127.0.0.1'), 'listening').catch((error) => {
    if (error.code !== 'EADDRINUSE') throw error;
    throw new Error(
      `Port ${settings.port} is in use. Choose another, or any free one: npm start -- --port 0`,
    );
  });
  const { port } = server.address() as AddressInfo;

  console.log(`The demo is at http://127.0.0.1:${port}/`);
  // The app needs the port. A request that comes before the app is made waits for it.
  const database = env.AGENT_CHAT_DEMO_DATABASE || inRepository('.cache/demo-sessions.db');
  const app = createApp(openModelSource(settings.model), port, database);
  server.on(
    'request',
    getRequestListener(async (request, bindings) => (await app).fetch(request, bindings)),
  );
  await app;
}

start().catch((error) => {
  console.error(error instanceof Error ? error.message : error);
  process.exit(1);
});
