import { readdirSync, readFileSync } from 'node:fs';
import { posix, sep } from 'node:path';

const base = ['sdk/base/'];
const integration = ['integrations/shared/', 'sdk/index.js', ...base];
/** What the kernel and the features stand on. They know a model and a journal only by their interfaces. */
const engine = [
  ...base,
  ...['sdk/api/', 'sdk/format/', 'sdk/tools/', 'sdk/kernel/', 'sdk/features/', 'sdk/presence/'],
  ...['sdk/model/model.js', 'sdk/model/model-error', 'sdk/model/assemble-', 'sdk/journal/session-log'],
  'shared/',
];

/** What each part may import, by prefix. The first key that matches a file applies. */
const allowed = {
  'sdk/base/': base,
  'sdk/tools/': [...engine, 'zod/mini', '@cfworker/json-schema', 're2js'],
  'sdk/format/': [...engine, 'zod/mini'],
  'sdk/model/': [...base, 'shared/', 'sdk/model/', 'sdk/api/', 'eventsource-parser'],
  'sdk/journal/': [...engine, 'sdk/journal/', 'idb'],
  'sdk/kernel/': engine,
  'sdk/features/plans/script/': ['sdk/features/plans/script/', 'sdk/base/json', 'acorn', 're2js'],
  'sdk/features/plans/': [...engine, 'partial-json', 'papaparse', 'acorn', 're2js'],
  'sdk/features/': [...engine, 'sdk/session/'],
  'sdk/': ['sdk/'],
  'shared/': ['shared/', ...base, 'jschardet', 'iconv-lite'],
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
    'entities',
  ],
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
  'proxy/': [
    ...base,
    'proxy/',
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

const mustBePure = (file) =>
  ['sdk/kernel/fold/', 'sdk/kernel/decide/', 'sdk/kernel/view/'].some((part) => file.startsWith(part));
const impure =
  /\b(Date\.now|new Date|Math\.random|performance\.|set(Timeout|Interval)|fetch\(|globalThis|randomId)/;

const root = process.argv[2] ?? 'src';
const files = readdirSync(root, { recursive: true })
  .map((file) => file.replaceAll(sep, '/'))
  .filter((file) => file.endsWith('.ts'));

const faults = files.flatMap((file) => {
  const source = readFileSync(`${root}/${file}`, 'utf8').replace(/^\s*(\/\/|\/?\*).*$/gm, '');
  const prefixes = Object.entries(allowed).find(([part]) => file.startsWith(part))?.[1] ?? [];
  const found = [...source.matchAll(/(?:\bfrom |^import |\bimport\()'([^']+)'/gm)]
    .map(([, target]) => (target.startsWith('.') ? posix.join(posix.dirname(file), target) : target))
    .filter((target) => !prefixes.some((prefix) => target.startsWith(prefix)))
    .map((target) => `${file} may not import ${target}`);
  const effect = mustBePure(file) && impure.exec(source)?.[0];
  return effect ? [...found, `${file} must be pure, but uses ${effect}`] : found;
});

for (const fault of faults) console.error(fault);
console.log(`Checked the imports of ${files.length} files: ${faults.length} faults.`);
process.exitCode = faults.length ? 1 : 0;
