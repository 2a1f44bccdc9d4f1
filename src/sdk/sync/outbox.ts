import type { Json } from '../base/json.js';
import { randomId } from '../base/random-id.js';
import { formatVersion, type SessionEvent } from '../format/events.js';
import { readRecords } from '../format/read-records.js';
import type { Journal, SessionInfo } from '../journal/journal.js';
import { infoOf } from '../journal/session-info.js';
import { notAmong } from '../journal/session-log.js';
import { emptyConversation } from '../kernel/fold/conversation.js';
import { reduce } from '../kernel/fold/reduce.js';
import { unlessRefused } from './server-client.js';

/**
 * Keeps on the device the messages, Stops and outcomes that the server has yet to acknowledge, so that they outlast the
 * page. Each entry is a log of its own in the device's journal, and never changes, so any tab may deliver it.
 */
export class Outbox {
  /** The entries that this page made, by session. */
  readonly #own = new Map<string, string[]>();
  #queue: Promise<unknown> = Promise.resolve();
  #lastTime = 0;

  constructor(
    private readonly device: Journal,
    /** Gives the outbox's scope on the device. It names the user whom the server has verified. */
    private readonly scope: () => Promise<string>,
  ) {}

  /** If the device cannot store them, the facts are still in the page's memory. */
  hold(session: string, facts: SessionEvent[]): void {
    const id = `${session} ${randomId()}`;
    this.#own.set(session, [...(this.#own.get(session) ?? []), id]);
    this.#lastTime = Math.max(Date.now(), this.#lastTime + 1);
    const info = { id, title: '', createdAt: this.#lastTime, updatedAt: this.#lastTime };
    this.#serially((scope) => this.device.append(scope, info, 0, facts as Json[])).catch(() => {});
  }

  /** An entry that fails to go is found to be delivered by the next page. */
  release(session: string): void {
    for (const id of this.#own.get(session) ?? [])
      this.#serially((scope) => this.device.delete(scope, id)).catch(() => {});
    this.#own.delete(session);
  }

  /** Appends what any page has left here. What the server refuses stays, and it rejects if the server is out of reach. */
  async deliver(server: Journal, serverScope: string): Promise<void> {
    const { device } = this;
    const [scope, entries] = await this.#serially(
      async (scope) => [scope, await device.list(scope)] as const,
    );
    entries.sort((a, b) => a.createdAt - b.createdAt);
    for (const session of new Set(entries.map(sessionOf))) {
      const own = entries.filter((entry) => sessionOf(entry) === session);
      const facts = (await Promise.all(own.map(({ id }) => device.read(scope, id, 0)))).flat();
      if (await unlessRefused(appendMissing(server, serverScope, session, facts)))
        for (const { id } of own) await device.delete(scope, id);
    }
  }

  #serially<T>(work: (scope: string) => Promise<T>): Promise<T> {
    const result = this.#queue.then(this.scope).then(work);
    this.#queue = result.catch(() => {});
    return result;
  }
}

const sessionOf = ({ id }: SessionInfo): string => id.slice(0, id.lastIndexOf(' '));

/** A fact may have been stored although its page never heard so. */
async function appendMissing(server: Journal, scope: string, id: string, facts: Json[]): Promise<void> {
  for (;;) {
    const stored = await server.read(scope, id, 0);
    const missing = notAmong(stored, facts);
    // Only a session that was begun out of reach starts here. Any other that is not there has been deleted.
    if (!missing.length || (!stored.length && Object(facts[0]).type !== 'format')) return;
    const before = reduce(emptyConversation, readRecords(stored));
    if (stored.length && before.format < formatVersion)
      missing.unshift({ type: 'format', version: formatVersion, at: before.updatedAt });
    const info = infoOf(id, reduce(before, readRecords(missing)));
    if (await server.append(scope, info, stored.length, missing)) return;
  }
}
