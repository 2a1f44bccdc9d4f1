import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { SignJWT } from 'jose';
import { startPostgres } from '../../test/full/replicas/postgres.js';

export const stores = ['sqlite', 'postgres'];
export const scope = 'bench';

const beside = (path) => new URL(path, import.meta.url);
const secret = 'the-secret-of-the-sessions-benchmark';
const mostMinutes = 5;

export const quantile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];

/** A record of about 500 bytes, as a tool's result is. No two are alike. */
export const recordOf = (session, position) => ({
  type: 'call-ended',
  call: `${session}.${position}`,
  result: 'Where is my order of a desk lamp? 中 '.repeat(12),
});

export const infoOf = (id, support) => ({ id, title: `Order ${id}`, createdAt: 1, updatedAt: 2, support });

export async function headersOf(user) {
  const token = await new SignJWT({ sub: user, tenant: 'shop', aud: 'bench' })
    .setProtectedHeader({ alg: 'HS256' })
    .setExpirationTime('1h')
    .sign(Buffer.from(secret));
  return { authorization: `Bearer ${token}` };
}

/** Runs `measure` with a function that starts the command on a new database of this store, on disk. */
export async function withStore(store, measure) {
  const folder = mkdtempSync(join(tmpdir(), 'sessions-'));
  const postgres = store === 'postgres' ? await startPostgres() : undefined;
  const started = [];
  const serve = async (flags = []) => {
    const database = (await postgres?.newDatabase()) ?? join(folder, `${started.length}.db`);
    return startServer(database, flags, started);
  };
  const tooLong = sleep(mostMinutes * 60_000, undefined, { ref: false }).then(() => {
    throw new Error(`The measure did not end within ${mostMinutes} minutes.`);
  });
  try {
    return await Promise.race([measure(serve), tooLong]);
  } finally {
    for (const stop of started) await stop();
    await postgres?.stop();
    rmSync(folder, { recursive: true });
  }
}

async function startServer(database, more, started) {
  // No measure calls a model.
  const flags = `--base-url http://127.0.0.1:1 --model none --origin https://shop.example --port 0
    --auth jwt --jwt-audience bench`;
  const staff = ['--staff-module', fileURLToPath(beside('staff.js'))];
  const child = fork(beside('../../dist/proxy/bin.js'), [...flags.split(/\s+/), ...staff, ...more], {
    env: { AGENT_CHAT_JWT_SECRET: secret, AGENT_CHAT_SESSIONS: database },
    execArgv: ['--import', beside('../proxy/report-memory.js').href],
    stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
  });
  const exited = once(child, 'exit');
  const agent = new Agent({ keepAlive: true, maxFreeSockets: 2000 });
  const stop = () => {
    agent.destroy();
    child.kill('SIGKILL');
    return exited;
  };
  started.push(stop);
  const url = await new Promise((resolve, reject) => {
    createInterface({ input: child.stdout }).on('line', (line) => {
      const entry = JSON.parse(line);
      if (entry.event === 'listening') resolve(entry.url);
      else if (entry.level !== 'info') console.error(line);
    });
    exited.then(() => reject(new Error('The command did not start.')));
  });

  let retries = 0;

  /** Posts to a route, and gives the response. Like the SDK, it tries again after a 503. Any other refusal throws. */
  async function open(headers, route, body, triesLeft = 30) {
    const sent = request(`${url}/${route}`, {
      method: 'POST',
      agent,
      headers: { ...headers, 'content-type': 'application/json' },
    });
    const [response] = await once(sent.end(JSON.stringify(body)), 'response');
    if (response.statusCode === 200) return response;
    const { error } = await json(response);
    if (response.statusCode !== 503 || !triesLeft) throw new Error(`${route} was refused: ${error.message}`);
    retries++;
    await sleep(1000 + Math.random() * 1000);
    return open(headers, route, body, triesLeft - 1);
  }

  return {
    url,
    open,
    retries: () => retries,
    /** Kills it, and gives a new server on the same database. */
    restart: () => stop().then(() => startServer(database, more, started)),
    post: async (...args) => json(await open(...args)),
    async memory() {
      child.send('memory');
      return (await once(child, 'message'))[0];
    },
  };
}
