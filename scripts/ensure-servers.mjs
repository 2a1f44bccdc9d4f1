import { existsSync, readdirSync } from 'node:fs';
import { ensureProgram, findProgram, installFromDebian } from './find-program.mjs';

/** The path of a redis-server, or `undefined`. */
export const findRedis = () => findProgram('REDIS_PATH', ['redis-server'], []);

/** The path of an nginx, or `undefined`. */
export const findNginx = () => findProgram('NGINX_PATH', ['nginx'], ['/usr/sbin/nginx']);

const debianVersions = '/usr/lib/postgresql';

/** The path of PostgreSQL's `postgres`, which has `initdb` beside it, or `undefined`. Debian keeps both off the PATH. */
export function findPostgres() {
  const versions = existsSync(debianVersions) ? readdirSync(debianVersions).sort((a, b) => b - a) : [];
  const places = versions.map((version) => `${debianVersions}/${version}/bin/postgres`);
  return findProgram('POSTGRES_PATH', ['postgres'], places);
}

ensureProgram(import.meta.url, {
  name: 'Postgres',
  find: findPostgres,
  install: () => installFromDebian('postgresql'),
});
ensureProgram(import.meta.url, {
  name: 'Redis',
  find: findRedis,
  install: () => installFromDebian('redis-server'),
});
ensureProgram(import.meta.url, { name: 'nginx', find: findNginx, install: () => installFromDebian('nginx') });
