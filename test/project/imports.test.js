import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';

const node = (...args) => spawnSync(process.execPath, args, { encoding: 'utf8', timeout: 20_000 });

/** Runs the import check on a source tree of these files. */
function check(files) {
  const root = mkdtempSync(join(tmpdir(), 'imports-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [file, source] of Object.entries(files)) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), source);
  }
  return node('scripts/check-imports.mjs', root);
}

test.each([
  ['proxy/a.ts', "import { x } from '../sdk/index.js';", 'may not import sdk/index.js'],
  ['widget/a.ts', "export * from '../sdk/kernel/view/view.js';", 'may not import sdk/kernel/view/view.js'],
  ['sdk/kernel/a.ts', "await import('../model/http-model.js');", 'may not import sdk/model/http-model.js'],
  ['sdk/kernel/fold/a.ts', 'const now = Date.now();', 'must be pure'],
  ['sdk/kernel/fold/a.ts', "import { x } from '../gate/gate.js';", 'may not import sdk/kernel/gate/gate.js'],
])('the check of import directions refuses %s: %s', (file, source, fault) => {
  expect(check({ [file]: source })).toMatchObject({ status: 1, stderr: expect.stringContaining(fault) });
});

test.each(['import { a }', 'import type { A }', 'export *', 'import {\n  a,\n}'])(
  'the import check refuses a circle that is closed by %j',
  (start) => {
    const files = { 'proxy/a.ts': "import './b.js';", 'proxy/b.ts': `${start} from './a.js';` };
    expect(check(files)).toMatchObject({
      status: 1,
      stderr: 'Import circle: proxy/a.ts > proxy/b.ts > proxy/a.ts\n',
    });
  },
);

test('a feature’s file must be pure if the fold imports it, but not if it is loaded by import()', () => {
  const withFold = (source) =>
    check({ 'sdk/kernel/fold/a.ts': source, 'sdk/features/b/b.ts': 'export const now = Date.now();' });
  expect(withFold("import '../../features/b/b.js';").stderr).toContain('b/b.ts must be pure');
  expect(withFold("const load = () => import('../../features/b/b.js');").status).toBe(0);
});

test('every built entry imports in Node, and a finished run lets the process exit', () => {
  const program = `
    import { createAgent } from 'agent-chat';
    import 'agent-chat/widget';
    import 'agent-chat/proxy';
    import 'agent-chat/dist/browser/agent-chat.js';
    import { scriptedModel } from 'agent-chat/testing';
    const model = scriptedModel([{ calls: [{ name: 'a' }] }, 'Done.']);
    const session = await createAgent({ model, tools: [{ name: 'a', description: 'A', needsApproval: false, execute() {} }] }).session();
    console.log((await session.send('Go')).text);`;
  expect(node('--input-type=module', '--eval', program)).toMatchObject({ status: 0, stdout: 'Done.\n' });
});
