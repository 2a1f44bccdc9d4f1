import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

test('the built types infer a tool’s arguments and result, and refuse mistakes', () => {
  const tsc = ['node_modules/typescript/bin/tsc', '-p', 'test/integrations/react/types'];
  const { stdout, status } = spawnSync(process.execPath, tsc, { encoding: 'utf8' });
  expect({ stdout, status }).toEqual({ stdout: '', status: 0 });
});

test('the built entry is marked as client code, for frameworks with server components', () => {
  expect(readFileSync('dist/integrations/react/index.js', 'utf8')).toMatch(/^'use client';/);
});
