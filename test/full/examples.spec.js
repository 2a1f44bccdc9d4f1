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
import { userCases } from '../browser/durability/user-cases.js';
import { chatOn } from '../browser/support/fixtures.js';
import { freePort } from '../browser/support/free-port.js';
import { createProvider, providerKey } from '../browser/support/provider.js';
import { copyFiles, installExample, repositoryIn } from './examples/projects.js';

const { peerDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
let root;
let packed;
let backend;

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

test.beforeAll(async () => {
  root = mkdtempSync(join(tmpdir(), 'agent-chat-examples-'));
  mkdirSync(join(root, 'packed'));
  packed = pack(join(root, 'packed'));
  backend = await installExample('server', join(root, 'server'), packed.tarball);
});

test.afterAll(() => rmSync(root, { recursive: true }));

/** Runs one of a Vite example's scripts, with a backend of its own. */
async function serveExample(project, script, port, variables) {
  const PORT = await freePort();
  const SERVER_URL = `http://localhost:${PORT}`;
  const url = `http://localhost:${port}`;
  const stopBackend = await backend.serve('start', SERVER_URL, { ...variables, PORT });
  const stopVite = await project
    .serve(script, url, { SERVER_URL }, ['--port', port])
    .catch((error) => stopBackend().then(() => Promise.reject(error)));
  return { url, stop: () => Promise.all([stopVite(), stopBackend()]) };
}

/** After signing in: a plan that reads, waits for an approval across a reload, writes twice, and answers in Markdown. */
async function doTheMainJob(browser, url, provider) {
  const first = 'Water the plants';
  const script = `// Read the tasks
const [first] = await listTasks({});
// Add two
for (const day of ['Monday', 'Friday']) await addTask({ title: first + ' on ' + day });
// Read them again
return await listTasks({});`;
  provider.script([
    { plan: { goal: 'Repeat a task', script } },
    { expect: /on Monday.*on Friday/, text: '**Both** are added.' },
  ]);
  const page = await browser.newPage();
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  const chat = chatOn(page, { url });
  await chat.open();
  await page.getByLabel('Name').fill('ada');
  await page.getByLabel('Password').fill('lamp');
  await page.getByRole('button', { name: 'Sign in' }).click();
  const tasks = page.locator('body > ul > li, #app > ul > li');
  await expect(tasks).toHaveText([first]);
  page.on('console', (message) => {
    if (message.type() === 'error' && !message.location().url.endsWith('favicon.ico'))
      faults.push(message.text());
  });
  await chat.say('Repeat my task');
  await expect(chat.card).toContainText(`Add “${first} on Friday”`);
  await page.reload();
  await expect(chat.card).toContainText(`Add “${first} on Monday”`);
  await expect(tasks).toHaveText([first]);
  await chat.button('Approve 2 changes').click();
  await expect(chat.log.locator('agent-chat-markdown strong')).toHaveText('Both');
  await expect(tasks).toHaveText([first, `${first} on Monday`, `${first} on Friday`]);
  await expect(page.getByText('Last request: completed')).toBeVisible();
  expect(faults).toEqual([]);

  const warning = page.getByText('The tasks could not be loaded.');
  await expect(warning).toBeHidden();
  await page.route('**/api/tasks', (route) => route.abort());
  await page.reload();
  await expect(warning).toBeVisible();
  await page.close();
}

for (const source of ['a packed file', 'a git URL']) {
  test(`by script tag, installed from ${source}`, async ({ browser, world }) => {
    const from = source === 'a git URL' ? repositoryIn(join(root, 'repository')) : packed.tarball;
    const examples = mkdtempSync(join(root, 'examples-'));
    copyFiles('examples/script-tag', join(examples, 'script-tag'));
    const project = await installExample('server', join(examples, 'server'), from);
    const installed = (path) => join(project.folder, 'node_modules', path);
    expect(Object.keys(peerDependencies).filter((name) => existsSync(installed(name)))).toEqual([]);
    // React's entry is of no use without React. The React example installs it.
    const imports = entries
      .filter(({ specifier }) => specifier !== 'agent-chat/react')
      .map(({ specifier }) => `await import('${specifier}');`)
      .join('');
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
    `import { AgentChat } from 'agent-chat/react';
    export const wrong = <AgentChat mode="popup" onRunEnd={(run) => run.nonsense} />;`,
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

    for (const script of ['preview', 'dev']) {
      const port = await freePort();
      const { url, stop } = await serveExample(project, script, port, {
        ...world.variables,
        VITE_ORIGIN: `http://localhost:${port}`,
      });
      world.stops.push(stop);
      await test.step(script, () => doTheMainJob(browser, url, world.provider));
    }

    writeFileSync(join(project.folder, 'src', file), mistake);
    await expect(project.run('npm', 'run', 'build')).rejects.toThrow(/"popup"[\s\S]*'nonsense'/);
  });
}

test.describe('on the React example', () => {
  let project;
  test.beforeAll(async () => {
    project = await installExample('react', join(root, 'two-users'), packed.tarball);
    await project.run('npm', 'run', 'build');
  });
  const titles = ['Ada’s first', 'Ada’s second'];
  userCases({
    isSinglePage: true,
    writes: titles.map((title) => `await addTask({ title: '${title}' });`),
    requests: titles.map((title) => `/api/tasks ${JSON.stringify({ title })}`),
    start: async (VITE_ORIGIN, variables) =>
      serveExample(project, 'preview', await freePort(), { ...variables, VITE_ORIGIN }),
  });
});
