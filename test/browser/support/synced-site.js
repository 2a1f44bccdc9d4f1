import { once } from 'node:events';
import { serve } from '@hono/node-server';
import { createSessionServer } from 'agent-chat/server';
import { shopPage } from './site.js';

/**
 * Gives a site's page a session server on a port of its own, which stops with the site. Every visitor is Ada.
 * `outage()` drops its connections until the returned function is called.
 */
export async function addSessionServer(site, { attributes = '', ...options } = {}) {
  const auth = () => ({ user: 'ada' });
  const sessions = createSessionServer({
    auth,
    allowedOrigins: [site.url],
    database: ':memory:',
    ...options,
  });
  const server = serve({
    fetch: (request) => sessions(request),
    hostname: '127.0.0.1',
    port: 0,
    overrideGlobalObjects: false,
  });
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  site.proxyOptions.auth = auth;
  site.policy += `; connect-src 'self' ${url}`;
  site.pages['/'] = shopPage(`endpoint="/api/agent" sync="${url}" ${attributes}`);
  const { close } = site;
  site.close = async () => {
    server.close().closeAllConnections();
    await Promise.all([sessions.close(), close()]);
  };

  return {
    /** The records of all Ada's sessions. */
    async records() {
      const records = [];
      for await (const session of sessions.exportUser({ user: 'ada' })) records.push(...session.records);
      return records;
    },
    outage() {
      const drop = (socket) => socket.destroy();
      server.on('connection', drop).closeAllConnections();
      return () => server.off('connection', drop);
    },
  };
}
