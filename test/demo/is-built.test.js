import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';

const script = fileURLToPath(new URL('../../demo/is-built.mjs', import.meta.url));
const sources = [
  'package.json',
  'README.md',
  'src/sdk/api/agent.ts',
  'scripts/clean.mjs',
  'demo/tsconfig.json',
].concat(['desk', 'report', 'scripted', 'server', 'site'].map((folder) => `demo/${folder}/main.ts`));
const outputs = ['dist/sdk/index.js', 'dist/browser/agent-chat.js', 'demo/build/assets/main.js'];

const edit = (path) => writeFileSync(path, 'new');

test.each([
  ['README.md', 'edited', true],
  ['src/sdk/api/agent.ts', 'edited', false],
  ['src/sdk/api/agent.ts', 'removed', false],
  ['demo/site/main.ts', 'edited', false],
  ['package.json', 'edited', false],
  ['demo/build/assets/main.js', 'removed', false],
])('after %s is %s, npm start keeps the build: %s', (path, change, isKept) => {
  const cwd = mkdtempSync(join(tmpdir(), 'agent-chat-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  for (const name of [...sources, ...outputs]) {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), '');
  }
  for (const name of readdirSync(cwd, { recursive: true })) utimesSync(join(cwd, name), 1000, 1000);
  for (const name of outputs) utimesSync(join(cwd, name), 2000, 2000);

  (change === 'edited' ? edit : rmSync)(join(cwd, path));
  const { status, stderr } = spawnSync(process.execPath, [script], { cwd, encoding: 'utf8' });
  expect([status, stderr]).toEqual([isKept ? 0 : 1, '']);
});
