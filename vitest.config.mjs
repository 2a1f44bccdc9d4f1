import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const source = (path) => fileURLToPath(new URL(`src/${path}`, import.meta.url));

export default defineConfig({
  resolve: {
    alias: [
      { find: /^agent-chat$/, replacement: source('sdk/index.ts') },
      { find: 'agent-chat/testing', replacement: source('sdk/testing/index.ts') },
      { find: 'agent-chat/sync', replacement: source('sdk/sync/index.ts') },
      { find: 'agent-chat/server', replacement: source('server/index.ts') },
      { find: 'agent-chat/proxy/node', replacement: source('proxy/node/index.ts') },
      { find: 'agent-chat/proxy', replacement: source('proxy/index.ts') },
      {
        find: /^agent-chat\/(openapi|a2a|a2a-server|mcp|webmcp|knowledge|inspector)$/,
        replacement: source('integrations/$1/index.ts'),
      },
    ],
  },
  test: { include: ['test/**/*.test.js'], testTimeout: 30_000 },
});
