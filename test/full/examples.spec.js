// Each example is copied out of the checkout, installed as a site would install it, and driven with a scripted model.
import { once } from 'node:events';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test as base, expect } from '@playwright/test';
import { toNodeListener } from 'agent-chat/proxy/node';
import { entries } from '../../scripts/entries.mjs';
import { pack } from '../../scripts/pack.mjs';
import { chatOn } from '../browser/support/fixtures.js';
import { createProvider, providerKey } from '../browser/support/provider.js';
import { installExample, repositoryIn } from './examples/projects.js';
import { freePort } from './replicas/servers.js';

const { peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
let root;
let packed;

const test = base.extend({
  /** A scripted provider, the variables that name it, and a list of what to stop afterwards. */
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  world: async ({}, use) => {
    const provider = createProvider();
    const server = createServer(toNodeListener((request) => provider.handler(request)));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const variables = {
      OPENAI_BASE_URL: `http://127.0.0.1:${server.address().port}/v1`,
      OPENAI_API_KEY: providerKey,
      OPENAI_MODEL: 'scripted',
    };
    const stops = [];
    await use({ provider, variables, stops });
    await Promise.all(stops.map((stop) => stop()));
    server.close().closeAllConnections();
  },
});

test.describe.configure({ timeout: 900_000 });

test.beforeAll(() => {
  root = mkdtempSync(join(tmpdir(), 'agent-chat-examples-'));
  mkdirSync(join(root, 'packed'));
  packed = pack(join(root, 'packed'));
});

test.afterAll(() => rmSync(root, { recursive: true }));

/** A plan that reads, waits for an approval across a reload, writes twice, and answers in Markdown. */
async function doTheMainJob(browser, url, provider) {
  const script = `// Read the tasks
const tasks = await listTasks({});
// Tick each
for (const { id } of tasks) await completeTask({ id });
// Read them again
return await listTasks({});`;
  provider.script([
    { plan: { goal: 'Finish all tasks', script } },
    { expect: /plants","done":true.*rent","done":true/, text: '**Both** are done.' },
  ]);
  const page = await browser.newPage();
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => {
    if (message.type() === 'error' && !message.location().url.endsWith('favicon.ico'))
      faults.push(message.text());
  });
  const chat = chatOn(page, { url });
  await chat.open();
  await chat.say('Finish everything');
  await expect(chat.card).toContainText('Mark “Pay the rent” as done');
  await page.reload();
  await expect(chat.card).toContainText('Mark “Water the plants” as done');
  await expect(page.getByText('(done)')).toHaveCount(0);
  await chat.button('Approve').click();
  await expect(chat.log.locator('strong')).toHaveText('Both');
  await expect(page.getByText('(done)')).toHaveText(['Water the plants (done)', 'Pay the rent (done)']);
  await expect(page.getByText('Last request: completed')).toBeVisible();
  expect(faults).toEqual([]);
  await page.close();
}

for (const source of ['a packed file', 'a git URL']) {
  test(`by script tag, installed from ${source}`, async ({ browser, world }) => {
    const from = source === 'a git URL' ? repositoryIn(join(root, 'repository')) : packed.tarball;
    const project = await installExample('script-tag', mkdtempSync(join(root, 'script-tag-')), from);
    const installed = (path) => join(project.folder, 'node_modules', path);
    expect(Object.keys(peerDependencies).filter((name) => existsSync(installed(name)))).toEqual([]);
    const imports = entries.map(({ specifier }) => `await import('${specifier}');`).join('');
    await project.run('node', '--input-type=module', '--eval', imports);

    // Both sources give the same files, so what the tests below show of one holds for the other.
    const built = (folder) =>
      readdirSync(folder, { recursive: true, withFileTypes: true })
        .filter((file) => file.isFile())
        .map(({ parentPath, name }) => join(parentPath, name))
        .sort()
        .map((path) => [path.slice(folder.length), readFileSync(path, 'utf8')]);
    expect(built(installed('agent-chat/dist'))).toEqual(built('dist'));

    const PORT = await freePort();
    const url = `http://localhost:${PORT}`;
    world.stops.push(await project.serve('start', url, { ...world.variables, PORT }));
    await doTheMainJob(browser, url, world.provider);
  });
}

/** A wrong attribute and a wrong field of an event, which each example's type check must refuse. */
const mistakes = {
  typescript: [
    'wrong.ts',
    `import 'agent-chat/widget';
    document.createElement('agent-chat').mode = 'popup';
    document.addEventListener('agent-run-end', ({ detail }) => detail.nonsense);`,
  ],
  react: [
    'wrong.tsx',
    'export const wrong = <agent-chat mode="popup" onagent-run-end={({ detail }) => detail.nonsense} />;',
  ],
  vue: [
    'wrong.vue',
    `<script setup lang="ts">const show = console.log;</script>
    <template><agent-chat mode="popup" @agent-run-end="({ detail }) => show(detail.nonsense)" /></template>`,
  ],
};

for (const [name, [file, mistake]] of Object.entries(mistakes)) {
  test(`through Vite, in ${name}`, async ({ browser, world }) => {
    const project = await installExample(name, join(root, name), packed.tarball);
    await project.run('npm', 'run', 'build');

    const ports = { proxy: await freePort(), dev: await freePort(), preview: await freePort() };
    const PROXY_URL = `http://127.0.0.1:${ports.proxy}`;
    const urlOf = (script) => `http://localhost:${ports[script]}`;
    const flags = ['--port', ports.proxy, '--origin', urlOf('dev'), '--origin', urlOf('preview')];
    world.stops.push(await project.serve('proxy', `${PROXY_URL}/health`, world.variables, flags));
    for (const script of ['preview', 'dev']) {
      world.stops.push(await project.serve(script, urlOf(script), { PROXY_URL }, ['--port', ports[script]]));
      await test.step(script, () => doTheMainJob(browser, urlOf(script), world.provider));
    }

    writeFileSync(join(project.folder, 'src', file), mistake);
    await expect(project.run('npm', 'run', 'build')).rejects.toThrow(/"popup"[\s\S]*'nonsense'/);
  });
}
