import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { defaultLimits } from '../../src/sdk/api/limits.js';

test('a stale table fails the check, and is rewritten from the source', { timeout: 60_000 }, () => {
  const folder = mkdtempSync(join(tmpdir(), 'agent-chat-docs-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const page = join(folder, 'page.md');
  const run = (...flags) => spawnSync(process.execPath, ['scripts/write-docs.mjs', ...flags, page]).status;
  const stale = '<!-- generated: Limits brief except depth -->\n\n| Name |\n| - |\n| `gone` |\n\nThe end.\n';
  writeFileSync(page, stale);

  expect([run('--check'), readFileSync(page, 'utf8')]).toEqual([1, stale]);
  expect([run(), run('--check')]).toEqual([0, 0]);

  const written = readFileSync(page, 'utf8');
  const { depth, ...listed } = defaultLimits;
  expect(written.match(/(?<=^\| `)\w+/gm).sort()).toEqual(Object.keys(listed).sort());
  expect(written).toMatch(new RegExp(`\`modelCalls\`.*Default: ${listed.modelCalls}\\.`));
  expect(written).toMatch(/\|\n\nThe end\.\n$/);
});
