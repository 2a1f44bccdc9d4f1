import type { SessionServer } from '../../server/index.js';
import { OptionError } from '../option-error.js';
import type { Log } from './log.js';
import type { Settings } from './settings.js';
import { CommandError } from './values.js';

/** Starts the session server with the proxy's sign-in and origins, and waits for its database. Throws `CommandError`. */
export async function openSessions(settings: Settings, log: Log): Promise<SessionServer> {
  const { createSessionServer } = await import('../../server/index.js');
  const { auth, allowedOrigins } = settings.proxy;
  let isOpen = false;
  try {
    const server = createSessionServer({
      ...settings.sessions,
      auth,
      allowedOrigins,
      // Until then, the fault that stops the command says the same.
      onWarning: (warning) => isOpen && log('warn', 'warning', warning),
    });
    await server.ready();
    isOpen = true;
    return server;
  } catch (error) {
    if (error instanceof OptionError)
      throw settings.asCommandError(new OptionError(`sessions.${error.option}`, error.problem));
    throw new CommandError(settings.inFlags((error as Error).message), 1);
  }
}

/** For the log, which never holds the database's address. */
export const storeName = (database = ''): string =>
  /^postgres(ql)?:/i.test(database) ? 'PostgreSQL' : 'SQLite';
