import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import pg from 'pg';
import { findPostgres } from '../../../scripts/ensure-servers.mjs';
import { freePort } from '../../browser/support/free-port.js';

export const postgresPassword = 'postgres-test-password';

/** An immediate stop writes no checkpoint, so the next start recovers as after a crash. */
const stopSignals = { fast: 'SIGINT', immediate: 'SIGQUIT' };

/** PostgreSQL refuses to run as root. */
function account() {
  if (process.getuid?.() !== 0) return undefined;
  const idOf = (flag) => Number(execFileSync('id', [flag, 'nobody']));
  return { uid: idOf('-u'), gid: idOf('-g') };
}

/** A new PostgreSQL on loopback, with its default durability. `stop` also removes its temporary folder. */
export async function startPostgres() {
  const found = findPostgres();
  if (!found) throw new Error('There is no PostgreSQL. Run: node scripts/ensure-servers.mjs');
  const program = realpathSync(found);
  const folder = mkdtempSync(join(tmpdir(), 'postgres-'));
  const user = account();
  const options = { ...user, cwd: folder, env: { LC_ALL: 'C' } };
  const port = await freePort();
  const urlOf = (database) => `postgres://tester:${postgresPassword}@127.0.0.1:${port}/${database}`;
  let running;
  let databases = 0;

  const postgres = {
    url: urlOf('postgres'),
    /** What the server has logged since it last started. */
    log: '',
    /** Resolves once it takes connections. */
    up() {
      const args = ['-D', 'data', '-h', '127.0.0.1', '-p', String(port), '-c', 'unix_socket_directories='];
      const child = spawn(program, args, { ...options, stdio: ['ignore', 'ignore', 'pipe'] });
      running = { child, exited: once(child, 'exit') };
      postgres.log = '';
      return new Promise((resolve, reject) => {
        createInterface({ input: child.stderr }).on('line', (line) => {
          postgres.log += `${line}\n`;
          if (line.includes('ready to accept connections')) resolve();
        });
        running.exited.then(() => reject(new Error(`PostgreSQL did not start:\n${postgres.log}`)), reject);
      });
    },
    async down(mode) {
      running?.child.kill(stopSignals[mode]);
      await running?.exited;
    },
    async query(text, url = postgres.url) {
      const client = new pg.Client(url);
      await client.connect();
      return (await client.query(text).finally(() => client.end())).rows;
    },
    /** The URL of a new, empty database. */
    async newDatabase() {
      const name = `test_${++databases}`;
      await postgres.query(`create database ${name}`);
      return urlOf(name);
    },
    async stop() {
      await postgres.down('immediate');
      rmSync(folder, { recursive: true });
    },
  };

  try {
    writeFileSync(join(folder, 'password'), postgresPassword);
    if (user) for (const path of [folder, join(folder, 'password')]) chownSync(path, user.uid, user.gid);
    const args = '-D data -U tester -A scram-sha-256 --pwfile password -E UTF8 --no-sync';
    execFileSync(join(dirname(program), 'initdb'), args.split(' '), { ...options, stdio: 'pipe' });
    await postgres.up();
  } catch (error) {
    await postgres.stop();
    throw error;
  }
  return postgres;
}
