import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { freePort } from './support/free-port.js';

/** The tutorial's files. Each is a code block that has its path after the language. */
const files = [...readFileSync('docs/tutorial.md', 'utf8').matchAll(/^```\w+ (\S+)\n(.*?)^```/gms)];

/** The site that the tutorial builds, from its code blocks. */
export const tutorialSite = {
  writes: ['A-1', 'A-2'].map((id) => `await refundOrder({ id: '${id}' });`),
  /** What the two writes ask of the server. */
  requests: ['/api/refunds/A-1', '/api/refunds/A-2'],

  /** Runs `node server.mjs`. The files are unchanged, unless the browser reaches it through another `origin`. */
  async start(origin, variables) {
    // Inside the checkout, `agent-chat` resolves to its build, and `express` to its own copy.
    mkdirSync('.cache', { recursive: true });
    const cwd = mkdtempSync(resolve('.cache/tutorial-'));
    for (const folder of ['public', 'node_modules/agent-chat'])
      mkdirSync(join(cwd, folder), { recursive: true });
    symlinkSync(resolve('dist'), join(cwd, 'node_modules/agent-chat/dist'), 'junction');
    for (const [, path, code] of files)
      writeFileSync(join(cwd, path), origin ? code.replace('[origin]', JSON.stringify([origin])) : code);

    const env = { ...variables, PORT: await freePort() };
    const child = spawn(process.execPath, ['server.mjs'], { cwd, env, stdio: ['ignore', 'pipe', 'inherit'] });
    const exited = once(child, 'exit').then(() => rmSync(cwd, { recursive: true }));
    const printed = await Promise.race([once(child.stdout, 'data'), exited]);
    if (!printed) throw new Error('The tutorial’s server did not start.');
    const [, url] = /^Open (\S+)/.exec(printed);
    return { url, folder: cwd, stop: () => child.kill() && exited };
  },
};
