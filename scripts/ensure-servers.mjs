import { ensureProgram, findProgram, installFromDebian } from './find-program.mjs';

/** The path of a redis-server, or `undefined`. */
export const findRedis = () => findProgram('REDIS_PATH', ['redis-server'], []);

/** The path of an nginx, or `undefined`. */
export const findNginx = () => findProgram('NGINX_PATH', ['nginx'], ['/usr/sbin/nginx']);

ensureProgram(import.meta.url, {
  name: 'Redis',
  find: findRedis,
  install: () => installFromDebian('redis-server'),
});
ensureProgram(import.meta.url, { name: 'nginx', find: findNginx, install: () => installFromDebian('nginx') });
