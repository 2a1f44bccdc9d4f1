import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { findNginx, findRedis } from '../../../scripts/ensure-servers.mjs';
import { freePort } from '../../browser/support/free-port.js';

/** The address that nginx calls the replicas from, so that they can tell it from a visitor. */
export const nginxAddress = '127.0.0.2';
export const redisPassword = 'redis-test-password';

async function launch(program, args, port, stopSignal) {
  const child = spawn(program, args, { stdio: ['ignore', 'ignore', 'inherit'] });
  const exited = once(child, 'exit');
  const stop = () => {
    child.kill(stopSignal);
    return exited;
  };
  await expect(async () => {
    const socket = connect(port, '127.0.0.1');
    await once(socket, 'connect').finally(() => socket.destroy());
  })
    .toPass({ timeout: 20_000, intervals: [20] })
    .catch((error) => stop().then(() => Promise.reject(error)));
  return { child, stop };
}

/** A Redis that keeps nothing on disk. Give it the port of a stopped one to bring that back, empty. */
export async function startRedis(folder, port, more = []) {
  port ??= await freePort();
  const args = [
    '--bind',
    '127.0.0.1',
    '--port',
    port,
    '--dir',
    folder,
    '--save',
    '',
    '--requirepass',
    redisPassword,
    ...more,
  ];
  const server = await launch(findRedis(), args.map(String), port, 'SIGKILL');
  return { ...server, port, url: `redis://:${redisPassword}@127.0.0.1:${port}` };
}

/** Buffering, the HTTP version and timeouts are nginx's defaults, and gzip is on, as Debian ships it. */
export async function startNginx(folder, replicaUrls) {
  const port = await freePort();
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'];
  // Started by root, its worker runs as another user.
  chmodSync(folder, 0o755);
  writeFileSync(
    join(folder, 'nginx.conf'),
    `daemon off;
    pid nginx.pid;
    error_log error.log;
    events {}
    http {
      access_log off;
      gzip on;
      ${temporary.map((name) => `${name}_temp_path ${name};`).join(' ')}
      upstream replicas { ${replicaUrls.map((url) => `server ${new URL(url).host};`).join(' ')} }
      server {
        listen 127.0.0.1:${port};
        proxy_bind ${nginxAddress};
        proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
        add_header X-Replica $upstream_addr always;
        location / { proxy_pass http://replicas; }
        # The one setting that sessions need: an append may be as large as a whole session.
        location /sessions/ { proxy_pass http://replicas; client_max_body_size 65m; }
        # The control: the same, but deaf to the header that turns buffering off.
        location /buffered/ { proxy_pass http://replicas; proxy_ignore_headers X-Accel-Buffering; }
      }
    }`,
  );
  const args = ['-p', folder, '-c', 'nginx.conf', '-e', 'error.log'];
  return { ...(await launch(findNginx(), args, port, 'SIGTERM')), url: `http://127.0.0.1:${port}` };
}
