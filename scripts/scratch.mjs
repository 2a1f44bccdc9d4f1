import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const cache = fileURLToPath(new URL('../.cache', import.meta.url));

/**
 * Calls `work` with a new folder that holds `files`, and then removes it. The folder is inside the
 * checkout, so `agent-chat` resolves there through package.json's `exports`, as it does for a user.
 */
export function inScratch(files, work) {
  mkdirSync(cache, { recursive: true });
  const folder = mkdtempSync(join(cache, 'scratch-'));
  try {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), content);
    }
    return work(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
