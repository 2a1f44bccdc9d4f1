import type { AgentError } from '../base/errors.js';
import { randomId } from '../base/random-id.js';
import { type Names, verifiedScope } from '../identity/scopes.js';
import type { OpenJournal } from '../journal/indexed-db-journal.js';
import type { ServerLink } from '../journal/journal.js';
import type { AgentRuntime } from '../kernel/loop/runtime.js';
import type { Connection } from '../tools/context.js';
import { Outbox } from './outbox.js';
import { isTemporary, isUserRefused, journalOf, ServerClient, unreachable } from './server-client.js';
import { SyncedJournal } from './synced-journal.js';
import { Tail } from './tail.js';

// The entry of the chunk that an agent with a session server loads.

interface SyncedUser {
  connection(): Connection;
  /** The user's scope on this device. */
  scope: string;
  /** The id that the endpoint has verified. Without one, the user is whoever the session server first names. */
  id?: string;
  /** Set if the user is verified and the page names a `user` too. */
  names?: Names;
  /** Asks the endpoint who is signed in, and gives false if this user has left. */
  check(): Promise<boolean>;
  /** Closes the user's sessions. */
  leave(): void;
}

/** Another device appends many times a second while it works, so the page hears of that at most this often. */
const announceEveryMs = 1000;

/** Gives the journal of a user whose sessions are on a server. Any other scope is still the device's. */
export function openSynced(
  { journal: device }: OpenJournal,
  agent: AgentRuntime,
  user: SyncedUser,
): OpenJournal {
  const { tab } = agent;
  const sender = randomId();
  const { client, userId } = clientFor(user);
  // Another device may have seen another of the people who share a sign-in first, so the server says whose scope is which.
  const serverScope = once(async () =>
    user.names ? verifiedScope(journalOf(client, { sender }), user.names, await userId()) : user.scope,
  );
  const outbox = new Outbox(device, async () => `outbox ${await userId()} ${await serverScope()}`);
  // With no `sender`, so that this page too hears of what is delivered.
  const deliver = async (): Promise<void> => outbox.deliver(journalOf(client), await serverScope());
  // What an earlier page left in the outbox goes first, or its outcomes would be taken for unknown.
  const ready = once(() => deliver().then(serverScope));
  const server = journalOf(client, { sender, scope: ready });
  // Sessions that were stored with no user may be anybody's.
  const journal = new SyncedJournal(device, server, user.scope, !!user.id || !!JSON.parse(user.scope)[2]);

  const tail = new Tail(tab, async function* (signal) {
    yield* client.tail(await serverScope(), signal);
  });
  followDevices(agent, tail, sender);
  tab.devices = {
    whenListening: (signal) => tail.whenListening(signal),
    post(message) {
      const send = (scope: string) => client.ask('journal/signal', { scope, message, sender });
      serverScope()
        .then(send)
        .catch(() => {});
    },
  };

  const link: ServerLink = {
    keeps: (id) => !journal.onDevice.has(id),
    isTemporary: (error) => !tab.closed.aborted && isTemporary(error),
    waitToRetry: (attempt) => tail.waitToRetry(attempt),
    hold: (id, facts) => outbox.hold(id, facts),
    release: (id) => outbox.release(id),
    flush: () => deliver().then(() => journal.uploadAll()),
  };
  return { journal, server: link };
}

/** A client whose every request names the user, so that none is stored for whoever signs in next. */
function clientFor(user: SyncedUser): { client: ServerClient; userId(): Promise<string> } {
  const userId = once(
    async () => user.id ?? (await new ServerClient(user.connection).ask('journal/identity', {})).id,
  );
  async function onRefusal(error: AgentError): Promise<AgentError> {
    if (!user.id && isUserRefused(error)) user.leave();
    if (user.id && (await user.check()) && error.code === 'user_changed')
      return unreachable(
        'It takes the caller for another user than the proxy does. Give both the same auth.',
      );
    return error;
  }
  return { client: new ServerClient(user.connection, { id: userId, onRefusal }), userId };
}

/** Passes on the tail's news as if it came from another tab. */
function followDevices({ tab, emit }: AgentRuntime, tail: Tail, ownSender: string): void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  tab.closed.addEventListener('abort', () => clearTimeout(timer));
  tail.events.subscribe((event) => {
    if (event.sender === ownSender) return;
    if (event.type === 'signal') {
      const message = Object(event.message);
      if (/^(ping|pong|tool-wanted)$/.test(message.type)) tab.messages.emit(message);
      return;
    }
    if (event.type === 'ready') tab.changes.emit();
    else tab.messages.emit({ type: event.type, session: event.session });
    timer ??= setTimeout(() => {
      timer = undefined;
      emit('sessions-change', {});
    }, announceEveryMs);
  });
}

/** Remembers the first success. Callers share an attempt that is under way. */
function once<T>(work: () => Promise<T>): () => Promise<T> {
  let result: Promise<T> | undefined;
  return () =>
    (result ??= work().catch((error) => {
      result = undefined;
      throw error;
    }));
}
