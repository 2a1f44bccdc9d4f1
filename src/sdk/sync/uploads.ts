import { readRecords } from '../format/read-records.js';
import { moveSession } from '../identity/scopes.js';
import type { DeviceJournal } from '../journal/indexed-db-journal.js';
import { isTaskEntry, type Journal } from '../journal/journal.js';
import { infoOf } from '../journal/session-info.js';
import { emptyConversation } from '../kernel/fold/conversation.js';
import { reduce } from '../kernel/fold/reduce.js';
import { unlessRefused } from './server-client.js';

/** One scope of a journal. */
export interface Place<Kind = Journal> {
  journal: Kind;
  scope: string;
}

/**
 * Moves a user's sessions from the device to the server. Each goes in one append, since another device would take the
 * first half of a conversation for unfinished work, and do it again. One that the server refuses stays on the device.
 */
export class Uploads {
  readonly #moves = new Map<string, Promise<boolean>>();

  constructor(
    private readonly device: Place<DeviceJournal>,
    private readonly server: Place,
    /** False where nothing says whose the device's sessions are. */
    private readonly mayUpload: boolean,
  ) {}

  /** Where a session is to be read and written, once it has had its chance to move. `isStart` looks for it afresh. */
  async placeOf(id: string, isStart: boolean): Promise<Place> {
    if (isStart && !this.#moves.has(id)) {
      const move = this.#move(id);
      this.#moves.set(id, move);
      const forget = (): boolean => this.#moves.delete(id);
      move.then((stays) => stays || forget(), forget);
    }
    return (await this.#moves.get(id)) ? this.device : this.server;
  }

  async moveAll(): Promise<void> {
    for (const { id } of await this.device.journal.list(this.device.scope)) await this.placeOf(id, true);
  }

  async delete(id: string): Promise<void> {
    await this.#moves.get(id)?.catch(() => {});
    for (const { journal, scope } of [this.server, this.device]) await journal.delete(scope, id);
    this.#moves.delete(id);
  }

  /** Resolves to whether the session stays on the device. */
  async #move(id: string): Promise<boolean> {
    const { journal, scope } = this.device;
    // A page with no session server may still be adding to it, so it is moved until nothing is left.
    while ((await journal.read(scope, id, 0)).length)
      if (!this.mayUpload || !(await unlessRefused(this.#moveOnce(id)))) return true;
    return false;
  }

  async #moveOnce(id: string): Promise<void> {
    const { device, server } = this;
    const stored = (await device.journal.list(device.scope)).find((info) => info.id === id);
    let records = await device.journal.read(device.scope, id, 0);
    if (!records.length) return;
    // An older version stored less of the info that the server indexes.
    const isTask = stored && isTaskEntry(stored);
    const info = isTask
      ? stored
      : { ...stored, ...infoOf(id, reduce(emptyConversation, readRecords(records))) };
    const places: Record<string, Place> = { device, server };
    const at = (name: string): Place => places[name] as Place;
    const both: Omit<Journal, 'list'> = {
      async read(name, id, from) {
        const found = await at(name).journal.read(at(name).scope, id, from);
        if (name === 'device') records = found;
        return found;
      },
      append: (name, ...rest) => at(name).journal.append(at(name).scope, ...rest),
      delete: () => device.journal.delete(device.scope, id, records.length),
    };
    await moveSession(both, ['device', 'server'], info);
  }
}
