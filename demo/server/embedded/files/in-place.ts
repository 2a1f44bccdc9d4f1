import { existsSync, rmSync } from 'node:fs';
import { mkdir, readdir, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';

/**
 * Has `make` build a file or folder under a temporary name, and gives it the name `path` once it is whole.
 * The temporary one is removed on failure and at exit, or by the next attempt if the process was killed.
 */
export async function makeInPlace(path: string, make: (temporary: string) => Promise<void>): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await removeAbandoned(dirname(path));
  const temporary = join(dirname(path), `${basename(path)}.${process.pid}.partial`);
  const discard = () => rmSync(temporary, { recursive: true, force: true, maxRetries: 3 });
  discard();
  process.on('exit', discard);
  try {
    await make(temporary);
    // Another start may have finished the same folder first.
    await rename(temporary, path).catch((error) => existsSync(path) || Promise.reject(error));
  } finally {
    process.off('exit', discard);
    discard();
  }
}

async function removeAbandoned(folder: string): Promise<void> {
  for (const name of await readdir(folder)) {
    const owner = name.match(/\.(\d+)\.partial$/)?.[1];
    if (owner && !isRunning(Number(owner))) await rm(join(folder, name), { recursive: true, force: true });
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
