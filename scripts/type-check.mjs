import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { inScratch } from './scratch.mjs';

const tsc = fileURLToPath(new URL('../node_modules/typescript/bin/tsc', import.meta.url));

const defaults = { target: 'ES2022', module: 'NodeNext', jsx: 'react-jsx', strict: true, noEmit: true };

/** Checks files, given as text by name, against the built package. Returns each of tsc's errors. */
export function typeCheck(files, options) {
  const config = { compilerOptions: { ...defaults, ...options }, files: Object.keys(files) };
  const { status, stdout, stderr } = inScratch({ ...files, 'tsconfig.json': JSON.stringify(config) }, (cwd) =>
    spawnSync(process.execPath, [tsc, '--pretty', 'false'], { cwd, encoding: 'utf8' }),
  );
  return status === 0 ? [] : (stdout + stderr).trim().split(/\r?\n(?=\S)/);
}
