import type { Json } from '../base/json.js';
import { readRecords } from '../format/read-records.js';
import { moveSession } from '../identity/scopes.js';
import type { DeviceJournal } from '../journal/indexed-db-journal.js';
import { isTaskEntry, type Journal, type SessionInfo } from '../journal/journal.js';
import { infoOf } from '../journal/session-info.js';
import { emptyConversation } from '../kernel/fold/conversation.js';
import { reduce } from '../kernel/fold/reduce.js';
import { unlessRefused } from './server-client.js';

/**
 * One user's sessions, on the server. Those that the device has move there, each in one append, since another device
 * would take the first half of a conversation for unfinished work and do it again. One that the server refuses is
 * still read and written on the device, and so is every other scope.
 */
export class SyncedJournal implements Journal {
  /** The sessions that were tried, and stay on the device for as long as this page lasts. */
  readonly onDevice = new Set<string>();
  readonly #moves = new Map<string, Promise<void>>();

  constructor(
    private readonly device: DeviceJournal,
    private readonly server: Journal,
    private readonly scope: string,
    /** False where nothing says whose the device's sessions are. */
    private readonly mayUpload: boolean,
  ) {}

  async read(scope: string, id: string, from: number): Promise<Json[]> {
    return (await this.#homeOf(scope, id, from)).read(scope, id, from);
  }

  async append(scope: string, info: SessionInfo, position: number, records: Json[]): Promise<boolean> {
    return (await this.#homeOf(scope, info.id, position)).append(scope, info, position, records);
  }

  async list(scope: string): Promise<SessionInfo[]> {
    // The device is read first, so that a session which moves meanwhile is found in one or both.
    const local = await this.device.list(scope);
    if (scope !== this.scope) return local;
    const sessions = [...(await this.server.list(scope)), ...local];
    if (local.length) this.uploadAll().catch(() => {});
    return [...new Map(sessions.map((info) => [info.id, info])).values()];
  }

  async delete(scope: string, id: string): Promise<void> {
    if (scope === this.scope) {
      await this.#moves.get(id)?.catch(() => {});
      await this.server.delete(scope, id);
      this.onDevice.delete(id);
    }
    await this.device.delete(scope, id);
  }

  /** Several callers at once keep in step, so one session is on its way at a time. */
  async uploadAll(): Promise<void> {
    for (const info of await this.device.list(this.scope)) await this.#homeOf(this.scope, info.id, 0, info);
  }

  /** Whatever uses a session begins at position 0, which is when the device is searched for it. */
  async #homeOf(scope: string, id: string, position: number, listed?: SessionInfo): Promise<Journal> {
    if (scope !== this.scope) return this.device;
    if (!position && !this.#moves.has(id) && !this.onDevice.has(id))
      this.#moves.set(
        id,
        this.#move(id, listed).finally(() => this.#moves.delete(id)),
      );
    await this.#moves.get(id);
    return this.onDevice.has(id) ? this.device : this.server;
  }

  async #move(id: string, listed?: SessionInfo): Promise<void> {
    // A page with no session server may still be adding to it, so it is moved until nothing is left.
    for (;;) {
      const records = await this.device.read(this.scope, id, 0);
      if (!records.length) return;
      if (!this.mayUpload || !(await unlessRefused(this.#moveOnce(id, records, listed)))) break;
    }
    this.onDevice.add(id);
  }

  async #moveOnce(id: string, records: Json[], listed?: SessionInfo): Promise<void> {
    const { device, server, scope } = this;
    const stored = listed ?? (await device.list(scope)).find((info) => info.id === id);
    // An older version stored less of the info that the server indexes.
    const info =
      stored && isTaskEntry(stored)
        ? stored
        : { ...stored, ...infoOf(id, reduce(emptyConversation, readRecords(records))) };
    const named = (name: string): Journal => (name === 'device' ? device : server);
    const both: Omit<DeviceJournal, 'list'> = {
      read: (name, ...rest) => named(name).read(scope, ...rest),
      append: (name, ...rest) => named(name).append(scope, ...rest),
      delete: (_, ...rest) => device.delete(scope, ...rest),
    };
    await moveSession(both, ['device', 'server'], info);
  }
}
