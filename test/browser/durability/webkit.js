import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect } from '@playwright/test';
import { findWebKit, findXvfb } from '../../../scripts/ensure-webkit.mjs';
import { freePort } from '../support/free-port.js';

/** Starts a program as the leader of a process group. Its `stop` ends that group. */
function start(program, args, options) {
  const child = spawn(program, args, { detached: true, stdio: 'ignore', ...options });
  const exited = once(child, 'exit');
  const stop = () => {
    if (child.exitCode === null) process.kill(-child.pid, 'SIGTERM');
    return exited;
  };
  return { child, stop };
}

/** WebKitGTK on a display of its own, over plain WebDriver, with as much of Puppeteer's interface as the tests use. */
export async function launchWebKit(home) {
  const screen = start(findXvfb(), ['-displayfd', '1', '-nolisten', 'tcp', '-screen', '0', '1280x900x24'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const DISPLAY = `:${String((await once(screen.child.stdout, 'data'))[0]).trim()}`;
  const port = await freePort();
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    DISPLAY,
    NO_AT_BRIDGE: '1',
    WEBKIT_DISABLE_COMPOSITING_MODE: '1',
  };
  const driver = start(findWebKit(), [`--port=${port}`, '--host=127.0.0.1'], { env });
  const stop = () => driver.stop().then(screen.stop);

  async function request(method, path, body) {
    const response = await fetch(`http://127.0.0.1:${port}${path}`, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${method} ${path}: ${value.error}: ${value.message}`);
    return value;
  }
  const { sessionId } = await expect(() => request('GET', '/status'))
    .toPass({ intervals: [100], timeout: 20_000 })
    .then(() => request('POST', '/session', { capabilities: {} }))
    .catch((error) => stop().then(() => Promise.reject(error)));
  const send = (method, path, body) => request(method, `/session/${sessionId}${path}`, body);

  // A session has one current window, so commands take turns.
  const blank = await send('GET', '/window');
  let current = blank;
  let queue = Promise.resolve();
  function sendTo(handle, method, path, body) {
    const result = queue.then(async () => {
      if (current !== handle) await send('POST', '/window', { handle });
      current = handle;
      return send(method, path, body);
    });
    queue = result.catch(() => {});
    return result;
  }

  return {
    async newPage() {
      const { handle } = await sendTo(blank, 'POST', '/window/new', { type: 'tab' });
      return {
        goto: (url) => sendTo(handle, 'POST', '/url', { url }),
        reload: () => sendTo(handle, 'POST', '/refresh', {}),
        evaluate: (code, ...args) =>
          sendTo(handle, 'POST', '/execute/sync', { script: `return (${code})(...arguments);`, args }),
        bringToFront: () => sendTo(handle, 'GET', '/window'),
        close: () => sendTo(handle, 'DELETE', '/window'),
      };
    },
    close: () => send('DELETE', '').finally(stop),
  };
}
