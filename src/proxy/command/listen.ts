import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { CommandError } from './command-error.js';

/** Listens, and gives the URL. `flag` is the one that chooses the port. Throws `CommandError`. */
export async function listen(server: Server, host: string, port: number, flag: string): Promise<string> {
  // When another replica goes, all its callers arrive at once.
  await once(server.listen({ host, port, backlog: 4096 }), 'listening').catch(({ code }) => {
    const taken = `port ${port} is in use. Choose another with ${flag}.`;
    throw new CommandError(code === 'EADDRINUSE' ? taken : `cannot listen on ${host}:${port} (${code}).`, 1);
  });
  const bound = server.address() as AddressInfo;
  return `http://${bound.family === 'IPv6' ? `[${bound.address}]` : bound.address}:${bound.port}`;
}
