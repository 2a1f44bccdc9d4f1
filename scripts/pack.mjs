import { execSync } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/**
 * Runs `npm pack` in `folder` on the build as it stands, and returns the tarball's path and files.
 * It packs a copy without `prepare`, which would build again: npm 10 runs that even with `--ignore-scripts`.
 */
export function pack(folder) {
  const copy = join(folder, 'package');
  const { scripts, ...manifest } = JSON.parse(readFileSync('package.json', 'utf8'));
  for (const path of [...manifest.files, 'README.md', 'LICENSE'])
    cpSync(path, join(copy, path), { recursive: true });
  writeFileSync(join(copy, 'package.json'), JSON.stringify(manifest));
  const [{ filename, files }] = JSON.parse(execSync('npm pack --json ./package', { cwd: folder }));
  return { tarball: join(folder, filename), files: files.map(({ path }) => path) };
}
