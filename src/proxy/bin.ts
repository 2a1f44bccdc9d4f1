#!/usr/bin/env node
import { serve } from '@hono/node-server';
import { help, readSettings, type Settings } from './command/settings.js';
import { createProxy } from './create-proxy.js';

function fail(message: string, exitCode: number): void {
  console.error(`agent-chat-proxy: ${message}`);
  process.exitCode = exitCode;
}

function listen({ host, port, proxy }: Settings): void {
  const server = serve({ fetch: createProxy(proxy), hostname: host, port }, (bound) => {
    const address = bound.family === 'IPv6' ? `[${bound.address}]` : bound.address;
    console.log(`agent-chat-proxy is listening on http://${address}:${bound.port}`);
    console.log(
      `Models: ${Object.keys(proxy.models).join(', ')}. Origins: ${proxy.allowedOrigins.join(', ')}.`,
    );
    if (!proxy.upstream.apiKey) console.log('OPENAI_API_KEY is not set, so no key is sent to the provider.');
  });
  server.on('error', (error: NodeJS.ErrnoException) => {
    const taken = `port ${port} is in use. Choose another with --port.`;
    fail(error.code === 'EADDRINUSE' ? taken : `cannot listen on ${host}:${port}: ${error.message}`, 1);
  });
}

try {
  const settings = readSettings(process.argv.slice(2), process.env);
  if (settings === 'help') console.log(help);
  else listen(settings);
} catch (error) {
  fail(`${(error as Error).message}\nRun agent-chat-proxy --help for every setting.`, 2);
}
