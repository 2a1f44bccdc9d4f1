import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

export const releaseCommit = 'ff91ff2';

const root = new URL('../../', import.meta.url);

/** The folder of the release's browser files. The first call builds them from git history, with that commit's lockfile. */
export function releaseFiles() {
  const built = new URL(`.cache/release-${releaseCommit}/`, root);
  if (existsSync(built)) return built;
  const source = new URL('.cache/release-source/', root);
  rmSync(source, { recursive: true, force: true });
  mkdirSync(source, { recursive: true });
  const run = (cwd, command, ...args) => execFileSync(command, args, { cwd, stdio: 'inherit' });
  run(root, 'git', 'archive', '--output', fileURLToPath(new URL('source.tar', source)), releaseCommit);
  run(source, 'tar', '-xf', 'source.tar');
  run(source, 'npm', 'ci', '--silent', '--ignore-scripts');
  run(source, 'npm', 'run', '--silent', 'build');
  renameSync(new URL('dist/browser', source), built);
  rmSync(source, { recursive: true });
  return built;
}
