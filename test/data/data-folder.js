import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { test } from 'vitest';

const folder = process.env.AGENT_CHAT_DATA;

export const dataPath = (...parts) => resolve(folder, ...parts);
export const readData = (...parts) => JSON.parse(readFileSync(dataPath(...parts), 'utf8'));

/** Defines tests that need public data, or says why they are skipped. */
export function withData(name, define) {
  if (folder) return define();
  const message = `Skipped: set AGENT_CHAT_DATA to a folder that holds ${name}/ (see docs/performance.md).`;
  process.stderr.write(`${message}\n`);
  test.skip(message, () => {});
}
