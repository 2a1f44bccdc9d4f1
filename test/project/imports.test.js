import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';

const node = (...args) => spawnSync(process.execPath, args, { encoding: 'utf8', timeout: 20_000 });

test.each([
  ['proxy/a.ts', "import { x } from '../sdk/index.js';", 'may not import sdk/index.js'],
  ['widget/a.ts', "export * from '../sdk/kernel/view/view.js';", 'may not import sdk/kernel/view/view.js'],
  ['sdk/kernel/a.ts', "await import('../model/http-model.js');", 'may not import sdk/model/http-model.js'],
  ['sdk/kernel/fold/a.ts', 'const now = Date.now();', 'must be pure'],
])('the check of import directions refuses %s: %s', (file, source, fault) => {
  const root = mkdtempSync(join(tmpdir(), 'imports-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  mkdirSync(dirname(join(root, file)), { recursive: true });
  writeFileSync(join(root, file), source);
  expect(node('scripts/check-imports.mjs', root)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(fault),
  });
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
