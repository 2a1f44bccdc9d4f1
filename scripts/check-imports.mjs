import { readdirSync, readFileSync } from 'node:fs';
import { posix, sep } from 'node:path';

const basics = ['sdk/attachments', 'sdk/errors', 'sdk/json', 'sdk/lazy-part', 'sdk/random-id', 'sdk/waiting'];
const tools = [...basics, 'sdk/tools/'];
const policy = [...tools, 'sdk/policy/'];
/** The files of plans that are part of the fold, the decision or the view. */
const planState = ['steps', 'apply-plan-event', 'plan-moves', 'format-1', 'view-plan'].map(
  (name) => `sdk/features/plans/${name}.`,
);
const state = [...policy, 'sdk/state/', ...planState];
const modelInterface = ['sdk/model/model.js', 'sdk/model/model-error', 'sdk/model/assemble-'];
const integration = ['integrations/shared/', 'sdk/index.js', 'sdk/json'];
const settings = ['sdk/options', 'sdk/settings'];
const run = [
  ...state,
  ...settings,
  ...modelInterface,
  'sdk/run/',
  'sdk/features/plans/',
  'sdk/facts/',
  'sdk/prompts/',
  'sdk/tabs/',
  'sdk/agent',
  'sdk/journal/session-log',
];

/** What each part may import, by prefix. The first key that matches a file applies. */
const allowed = {
  'sdk/tools/': [...tools, 'sdk/model/model.js', 'zod/mini', '@cfworker/json-schema', 're2js'],
  'sdk/policy/': policy,
  ...Object.fromEntries(planState.map((file) => [file, state])),
  'sdk/facts/': [...basics, 'sdk/facts/'],
  'sdk/features/plans/script/': ['sdk/features/plans/script/', 'sdk/json', 'acorn', 're2js'],
  'sdk/state/': [...state, 'zod/mini'],
  'sdk/model/': [...basics, 'shared/', 'sdk/model/', 'sdk/options', 'eventsource-parser'],
  'sdk/journal/': [...state, 'sdk/journal/', 'idb'],
  'sdk/tabs/': [...state, 'sdk/tabs/'],
  'sdk/prompts/': [...state, ...settings, 'sdk/prompts/', 'sdk/model/model.js'],
  'sdk/run/': run,
  'sdk/features/plans/': [...run, 'partial-json', 'papaparse', 'acorn', 're2js'],
  'sdk/': ['sdk/'],
  'shared/': ['shared/', 'jschardet', 'iconv-lite'],
  'widget/': ['widget/', 'shared/', 'sdk/index.js', 'lit', '@lit/context', 'marked', 'chart.js', 'entities'],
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
    'sdk/errors',
    'sdk/json',
    'sdk/state/',
    ...planState,
    'sdk/journal/read-export',
    'shared/',
    'widget/components/readable-colours',
  ],
  'integrations/shared/': integration,
  'types/': ['types/', 'sdk/index.js', 'widget/', 'integrations/inspector/index.js', 'lit', 'react', 'vue'],
  'proxy/command/check/': ['proxy/', 'sdk/index.js', 'sdk/model/read-response', 'jose', 'node:'],
  'proxy/': [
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
  [...planState, 'sdk/state/', 'sdk/policy/', 'sdk/facts/'].some((part) => file.startsWith(part));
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
