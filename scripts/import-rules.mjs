const base = ['sdk/base/'];
const integration = ['integrations/shared/', 'sdk/index.js', ...base];
/** The definitions of tools, which are checked before the engine has loaded. */
const tools = [...base, 'sdk/tools/', 'sdk/features/rules/validate-'];
const pureKernel = ['fold/', 'decide/', 'view/', 'call-kind', 'tool-kind'].map(
  (part) => `sdk/kernel/${part}`,
);
/** State and what is worked out from it. None of it can reach the loop, the gate, a model or a journal. */
const state = [...tools, ...pureKernel, 'sdk/api/', 'sdk/format/', 'sdk/features/', 'sdk/model/model.js'];
/** The kernel and the features know a model and a journal only by their interfaces. */
const engine = [
  ...state,
  ...[
    'sdk/kernel/',
    'sdk/presence/',
    'sdk/journal/session-log',
    'sdk/model/model-error',
    'sdk/model/assemble-',
  ],
  'shared/',
];

/** The files that do no I/O and read no clock, by prefix. */
export const pureParts = [
  ...pureKernel,
  'sdk/kernel/gate/duplicates',
  ...['apply-rules', 'resources', 'sources'].map((file) => `sdk/features/rules/${file}`),
  'sdk/features/reviews/fact-check/untraced-figures',
];

/** What each part may import, by prefix. The first key that matches a file applies. */
export const allowedImports = {
  'sdk/base/': base,
  'sdk/tools/': [...tools, 'sdk/model/model.js', 'zod/mini', '@cfworker/json-schema', 're2js'],
  'sdk/format/': state,
  ...Object.fromEntries(pureKernel.map((part) => [part, state])),
  'sdk/kernel/': engine,
  'sdk/features/plans/script/': ['sdk/features/plans/script/', 'sdk/base/json', 'acorn', 're2js'],
  'sdk/features/plans/': [...engine, 'partial-json', 'acorn', 're2js'],
  'sdk/features/tables/': [...engine, 'papaparse'],
  'sdk/features/tool-search/': [...engine, 'minisearch', '@orama/stemmers/english'],
  'sdk/features/external-calls/': [...engine, 'sdk/session/'],
  'sdk/features/': engine,
  'sdk/model/': [...base, 'shared/', 'sdk/model/', 'sdk/api/', 'eventsource-parser'],
  'sdk/journal/': [...state, 'sdk/journal/', 'idb'],
  'sdk/sync/': ['sdk/', 'shared/', 'eventsource-parser'],
  'sdk/': ['sdk/'],
  'shared/': ['shared/', ...base, 'jschardet', 'iconv-lite'],
  'widget/composer/attachments/documents/': [
    'widget/',
    ...base,
    '@zip.js/zip.js',
    'saxen',
    'numfmt',
    'unpdf',
  ],
  'widget/': [
    'widget/',
    'shared/',
    'sdk/index.js',
    'sdk/api/lazy-engine.js',
    'sdk/identity/stored-work.js',
    'sdk/identity/web-storage.js',
    ...base,
    'lit',
    '@lit/context',
    'marked',
    'chart.js',
    'papaparse',
    'entities',
  ],
  'integrations/react/': [
    'integrations/react/',
    ...integration,
    'sdk/tools/',
    'types/settings.js',
    'widget/index.js',
    'widget/session/conversation.js',
    'react',
  ],
  'integrations/page/': ['integrations/page/', ...integration],
  'integrations/openapi/': ['integrations/openapi/', ...integration, 'yaml'],
  'integrations/mcp/': ['integrations/mcp/', ...integration, '@modelcontextprotocol/client', 'zod/mini'],
  'integrations/webmcp/': ['integrations/webmcp/', ...integration],
  'integrations/a2a/': ['integrations/a2a/', ...integration, '@a2a-js/sdk'],
  'integrations/a2a-server/': [
    'integrations/a2a-server/',
    ...integration,
    '@a2a-js/sdk',
    'hono',
    'zod/mini',
    'proxy/',
    'node:',
  ],
  'integrations/knowledge/command/': [
    'integrations/knowledge/',
    ...integration,
    'shared/',
    'html-encoding-sniffer',
    '@mixmark-io/domino',
    '@adobe/css-tools',
    'turndown',
    'marked',
    'yaml',
    'smol-toml',
    'node:',
  ],
  'integrations/knowledge/': ['integrations/knowledge/', ...integration, '@orama/', 'zod/mini'],
  'integrations/inspector/': [
    'integrations/inspector/',
    ...integration,
    'lit',
    'sdk/api/',
    'sdk/format/',
    'sdk/kernel/',
    'sdk/features/',
    'shared/',
    'widget/element/readable-colours',
  ],
  'integrations/shared/': integration,
  'types/': ['types/', 'sdk/index.js', 'widget/', 'integrations/inspector/index.js', 'lit', 'react', 'vue'],
  'proxy/command/check/': ['proxy/', ...base, 'sdk/index.js', 'sdk/model/read-response', 'jose', 'node:'],
  'server/': [...base, 'server/', 'proxy/', 'shared/', 'hono', 'zod/mini', 'better-sqlite3', 'pg', 'node:'],
  'proxy/': [
    ...base,
    'proxy/',
    'server/index.js',
    'shared/',
    'openai',
    'hono',
    '@hono/node-server',
    'jose',
    'rate-limiter-flexible',
    'prom-client',
    'ioredis',
    'zod/mini',
    'node:',
  ],
};
