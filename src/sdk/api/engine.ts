import { CurrentUser } from '../identity/current-user.js';
import { type AgentParts, syncCode } from '../identity/open-user.js';
import type { Names } from '../identity/scopes.js';
import { type OpenJournal, openDefaultJournal } from '../journal/indexed-db-journal.js';
import { serverKey } from '../journal/journal.js';
import type { Connection } from '../tools/context.js';
import { attachValidator } from '../tools/validate.js';

// The entry of the engine's chunk: identity, sessions, the journal, the kernel, the model and argument validation.

export { indexedDbJournal } from '../journal/indexed-db-journal.js';
export { endpointUrl, postToEndpoint } from '../model/post-to-endpoint.js';

/** `host` is what an agent holds before its engine has loaded, and then shares with it. */
export function startEngine(
  host: Pick<AgentParts, 'settings' | 'tools' | 'emit'> & { names: Names },
): CurrentUser {
  const { journal, sync } = host.settings();
  const given: Connection | undefined = Object(journal)[serverKey];
  const ownServer = (): Connection => {
    const { endpoint, headers } = host.settings();
    return { endpoint: typeof sync === 'string' ? sync : endpoint, headers };
  };
  const server = given ? () => given : sync ? ownServer : undefined;
  if (server) syncCode.prefetch();
  let storage: Promise<OpenJournal> | undefined =
    journal && !server ? Promise.resolve({ journal }) : undefined;
  const openJournal = (): Promise<OpenJournal> => (storage ??= openDefaultJournal());
  // A page's first date formatter takes tens of milliseconds to make, which would delay the first model request.
  // So it is made ahead, but after a saved conversation has had time to show.
  if (globalThis.document) setTimeout(() => new Intl.DateTimeFormat('en'), 400);
  host.tools.forEachSchema(attachValidator);
  return new CurrentUser({ ...host, dialects: new Map(), openJournal, server }, host.names);
}
