// The cases of `agent-chat/react` on the oldest React that it supports. `npm test` runs them on React 19.
import { execFileSync } from 'node:child_process';
import { test } from '@playwright/test';
import { reactCases } from '../browser/react/cases.js';

const folder = new URL('react-18/', import.meta.url);

test.beforeAll(() => {
  execFileSync('npm', ['ci', '--prefer-offline', '--no-audit', '--no-fund'], { cwd: folder, stdio: 'pipe' });
});

reactCases(18, folder);
