import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { expect, test } from '@playwright/test';

// The manual's command, on each npm. To be quick it installs a stand-in that, like ours, is built by `prepare`.
// examples.spec.js installs the real package from git, with the npm that runs the tests.

const [, flags] = /^npm install (.*?)git\+file:/m.exec(readFileSync('docs/install.md', 'utf8'));
const environment = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(package|config_local)/.test(name)),
);

for (const version of [11, 12]) {
  test(`the manual's git install gives a built package on npm ${version}`, () => {
    const root = mkdtempSync(join(tmpdir(), 'agent-chat-git-'));
    const folder = (name, manifest) => {
      mkdirSync(join(root, name));
      writeFileSync(join(root, name, 'package.json'), JSON.stringify(manifest));
      return join(root, name);
    };
    try {
      // npm 12 needs a newer Node than the project does.
      const tools = folder('tools', { allowScripts: { node: true } });
      const quiet = ['--prefer-offline', '--no-audit', '--no-fund'];
      execFileSync('npm', ['install', ...quiet, 'node@24', `npm@${version}`], {
        cwd: tools,
        env: environment,
        stdio: 'pipe',
      });
      const env = { ...environment, PATH: join(tools, 'node_modules/.bin') + delimiter + process.env.PATH };
      const run = (cwd, program, ...args) => String(execFileSync(program, args, { cwd, env, stdio: 'pipe' }));

      const source = folder('source', {
        name: 'stand-in',
        version: '1.0.0',
        scripts: { prepare: 'echo > built' },
      });
      run(source, 'git', 'init');
      run(source, 'git', 'add', '.');
      run(
        source,
        'git',
        ...'-c user.name=Test -c user.email=test@example.com commit --no-gpg-sign -m Start'.split(' '),
      );

      const project = folder('project', {});
      expect(Number.parseInt(run(project, 'npm', '--version'), 10)).toBe(version);
      run(project, 'npm', 'install', ...quiet, ...flags.split(' ').filter(Boolean), `git+file://${source}`);
      expect(existsSync(join(project, 'node_modules/stand-in/built'))).toBe(true);
    } finally {
      rmSync(root, { recursive: true, force: true });
    }
  });
}
