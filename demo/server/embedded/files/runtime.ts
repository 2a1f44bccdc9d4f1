import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { cp, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { inRepository } from '../../repository.js';
import type { Runtime } from '../runtime-types.js';
import { makeInPlace } from './in-place.js';
import type { Reporter } from './progress.js';

const manifest = inRepository('demo/runtime');

/** Each platform and each version of the lock file has a folder of its own. */
export async function runtimeFolder(cacheFolder: string): Promise<string> {
  const lock = await readFile(join(manifest, 'package-lock.json'));
  const version = createHash('sha256').update(lock).digest('hex').slice(0, 8);
  return join(cacheFolder, `runtime-${process.platform}-${process.arch}-${version}`);
}

/** Imports node-llama-cpp from the cache, first installing what demo/runtime's lock file pins. */
export async function loadRuntime(cacheFolder: string, reporter: Reporter): Promise<Runtime> {
  const folder = await runtimeFolder(cacheFolder);
  if (!existsSync(folder)) {
    reporter.begin('Installing node-llama-cpp (up to 750 MB with its GPU builds)');
    await makeInPlace(folder, async (temporary) => {
      await cp(manifest, temporary, { recursive: true });
      await writeFile(join(temporary, 'index.js'), "export * from 'node-llama-cpp';\n");
      await install(temporary);
    });
  }
  return import(pathToFileURL(join(folder, 'index.js')).href);
}

/** The binaries are prebuilt, so no install script needs to run. */
async function install(folder: string): Promise<void> {
  const args = ['ci', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
  const npm = spawn('npm', args, { cwd: folder, stdio: 'inherit', shell: process.platform === 'win32' });
  const stop = () => npm.kill();
  process.on('exit', stop);
  const [code] = await once(npm, 'exit').finally(() => process.off('exit', stop));
  if (code !== 0)
    throw new Error('npm could not install node-llama-cpp; its own message is in the terminal.');
}
