import { AgentError } from '../base/errors.js';
import { type Journal, serverKey } from '../journal/journal.js';
import type { Connection } from '../tools/context.js';
import { journalOf, ServerClient } from './server-client.js';

export interface HttpJournalOptions extends Pick<Connection, 'headers'> {
  /** Where the session server is mounted. */
  url: string;
}

/**
 * A journal on a session server. An agent that is given it also follows the user's other devices, uploads the
 * conversations that this device has, and waits while the server is out of reach. Close that agent when done with it.
 */
export function httpJournal({ url, headers }: HttpJournalOptions): Journal {
  if (!url || typeof url !== 'string')
    throw new AgentError('invalid_option', 'Invalid option: url must be the address of a session server.');
  const connection = { endpoint: url, headers };
  return Object.assign(journalOf(new ServerClient(() => connection)), { [serverKey]: connection });
}
