import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect } from '@playwright/test';

/** Under `npm run`, these would tie a project to the checkout and lend it the checkout's commands. */
const ownEnvironment = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(package|config_local)/.test(name)),
  ),
  PATH: process.env.PATH.replace(/[^:]*node_modules\/\.bin:/g, ''),
};

/** The files that a commit would hold now. */
export function copyFiles(from, to) {
  const listed = execFileSync('git', ['ls-files', '-co', '--exclude-standard', '-z'], { cwd: from });
  for (const file of String(listed).split('\0').filter(Boolean)) {
    if (existsSync(join(from, file))) cpSync(join(from, file), join(to, file));
  }
}

/** Commits the checkout as it stands to a new repository, and gives its URL. */
export function repositoryIn(folder) {
  copyFiles('.', folder);
  const identity = [
    '-c',
    'user.name=Test',
    '-c',
    'user.email=test@example.com',
    '-c',
    'commit.gpgsign=false',
  ];
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'The checkout']])
    execFileSync('git', [...identity, ...args], { cwd: folder, stdio: 'pipe' });
  return `git+file://${folder}`;
}

/** A copy of an example in `folder`, with the package installed from `source`. */
export async function installExample(name, folder, source) {
  copyFiles(join('examples', name), folder);
  const path = join(folder, 'package.json');
  const manifest = JSON.parse(readFileSync(path, 'utf8'));
  delete manifest.dependencies['agent-chat'];
  writeFileSync(path, JSON.stringify(manifest));

  const run = (program, ...args) =>
    promisify(execFile)(program, args, { cwd: folder, env: ownEnvironment }).catch((error) => {
      throw new Error(`${error.message}\n${error.stdout}`);
    });
  await run('npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', '--allow-git=root', source);

  /** Starts one of the example's scripts, and waits for `url` to answer. Resolves to a function that stops it. */
  async function serve(script, url, variables, args = []) {
    const options = { cwd: folder, env: { ...ownEnvironment, ...variables }, detached: true };
    const child = spawn('npm', ['run', script, '--', ...args], {
      ...options,
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    child.stderr.pipe(process.stderr);
    // The pipe closes once npm's children have gone too. Vite must let go of its lock before the next one starts.
    const exited = once(child, 'close');
    const stop = () => {
      if (child.exitCode === null && !child.signalCode) process.kill(-child.pid, 'SIGTERM');
      return exited;
    };
    await expect(async () => (await fetch(url)).arrayBuffer())
      .toPass({ timeout: 60_000, intervals: [100] })
      .catch((error) => stop().then(() => Promise.reject(error)));
    return stop;
  }

  return { folder, run, serve };
}
