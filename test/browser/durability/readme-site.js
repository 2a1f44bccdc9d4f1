import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { freePort } from '../support/free-port.js';
import { expect } from './fixtures.js';

const samples = [...readFileSync('README.md', 'utf8').matchAll(/^```(?:js|html)\n(.*?)^```/gms)];
const [tag, server, form, tools] = samples.map(([, code]) => code);

/** The README's samples as they stand, but for the port, the origin and where the package's files are. */
export const readmeSite = {
  writes: ['A-1', 'A-2'].map((id) => `await refundOrder({ id: '${id}' });`),
  /** What the two writes ask of the server. */
  requests: ['/api/refunds/A-1', '/api/refunds/A-2'],

  async start(origin, variables) {
    // Inside the checkout, `agent-chat` resolves to its build.
    mkdirSync('.cache', { recursive: true });
    const cwd = mkdtempSync(resolve('.cache/readme-'));
    const port = await freePort();
    mkdirSync(join(cwd, 'public'));
    writeFileSync(join(cwd, 'public/index.html'), `${form}${tag}<script type="module">${tools}</script>`);
    const code = server
      .replace('listen(3000', `listen(${port}`)
      .replace('http://localhost:3000', origin)
      .replace('node_modules/agent-chat/', '../../');
    writeFileSync(join(cwd, 'server.mjs'), code);
    const child = spawn(process.execPath, ['server.mjs'], { cwd, env: variables, stdio: 'inherit' });
    const exited = once(child, 'exit').then(() => rmSync(cwd, { recursive: true }));
    const stop = () => child.kill() && exited;
    const url = `http://localhost:${port}`;
    await expect(() => fetch(url))
      .toPass({ intervals: [100], timeout: 30_000 })
      .catch((error) => stop() && Promise.reject(error));
    return { url, stop };
  },
};
