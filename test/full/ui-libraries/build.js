// Installs and bundles the apps in `.cache/`, once for each version of their packages and sources.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const sources = fileURLToPath(new URL('apps', import.meta.url));
const cache = fileURLToPath(new URL('../../../.cache', import.meta.url));

/** Fills a folder named after the contents of `files`, unless it is there. It appears whole or not at all. */
function cached(parent, name, files, fill) {
  const hash = createHash('sha256');
  for (const file of files) hash.update(readFileSync(join(sources, file)));
  const folder = join(parent, `${name}-${hash.digest('hex').slice(0, 8)}`);
  if (existsSync(folder)) return folder;
  mkdirSync(parent, { recursive: true });
  const draft = mkdtempSync(`${folder}-`);
  try {
    for (const file of files) cpSync(join(sources, file), join(draft, file));
    fill(draft);
    if (!existsSync(folder)) renameSync(draft, folder);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return folder;
}

/** Gives the folder that holds each app's `<library>/main.js` and `main.css`. */
export function buildApps() {
  const packages = cached(cache, 'ui-libraries', ['package.json', 'package-lock.json'], (cwd) =>
    execFileSync('npm', ['ci', '--ignore-scripts', '--no-audit', '--no-fund'], {
      cwd,
      shell: process.platform === 'win32',
    }),
  );
  const files = readdirSync(sources, { recursive: true })
    .filter((file) => /\.jsx?$/.test(file))
    .sort();
  const apps = cached(packages, 'apps', files, (absWorkingDir) =>
    createRequire(join(packages, 'package.json'))('esbuild').buildSync({
      absWorkingDir,
      entryPoints: files.filter((file) => /main\.jsx?$/.test(file)),
      outdir: 'bundles',
      bundle: true,
      minify: true,
      format: 'esm',
      jsx: 'automatic',
      loader: { '.svg': 'dataurl' },
      tsconfigRaw: {},
    }),
  );
  return join(apps, 'bundles');
}
