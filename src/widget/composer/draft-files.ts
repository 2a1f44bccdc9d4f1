import type { Attachment } from '../../sdk/index.js';
import type { Setup } from '../element/setup.js';
import { extras } from '../lazy-parts.js';
import { recall, remember } from '../session/tab-storage.js';
import type { FileNote, Offer } from './attachments/read-file.js';

/** The files that wait to go with the next message. */
export class DraftFiles {
  list: readonly Attachment[] = [];
  /** About the files that were last offered. */
  notes: readonly FileNote[] = [];
  /** Whether storage refused them, so that a page load would lose them. */
  unsaved = false;
  /** Set while files are being read, and settles when they all are. */
  reading?: Promise<void>;

  readonly #onChange: () => void;
  #key?: string;
  /** Replaced when the files are cleared, so that one still being read does not reach the next person. */
  #owner = {};

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** Files are read one at a time, since each counts against the limits of the next. */
  add(offers: readonly Offer[], kinds: Setup['attachments']) {
    const owner = this.#owner;
    if (!this.reading) this.notes = [];
    const reading = Promise.resolve(this.reading).then(async () => {
      const reader = await extras.load();
      for (const [index, offer] of offers.entries()) {
        const read = await reader?.readFile(offer, kinds, this.list, offers.length - index - 1);
        if (owner !== this.#owner) break;
        const note: FileNote | undefined = read ? read.note : { name: offer.file.name, reason: 'unreadable' };
        if (note) this.notes = [...this.notes, note];
        if (read?.attachments) this.set([...this.list, ...read.attachments]);
      }
      if (this.reading === reading) this.reading = undefined;
      this.#onChange();
    });
    this.reading = reading;
    this.#onChange();
  }

  set(list: readonly Attachment[]) {
    this.list = list;
    this.save();
    this.#onChange();
  }

  remove(file: Attachment) {
    this.notes = [];
    this.set(this.list.filter((other) => other !== file));
  }

  dismissNotes() {
    this.notes = [];
    this.#onChange();
  }

  /** Empties the list but keeps the saved copy, until the next `save`. */
  take(): readonly Attachment[] {
    const { list } = this;
    this.list = [];
    this.dismissNotes();
    return list;
  }

  save() {
    if (this.#key) this.unsaved = !remember(this.#key, this.list.length ? JSON.stringify(this.list) : '');
  }

  leave() {
    this.#key = undefined;
    this.#owner = {};
    this.notes = [];
    this.set([]);
  }

  moveTo(key: string) {
    this.#key = key;
    this.set(this.list.length ? this.list : parse(recall(key)));
  }
}

function parse(saved = '[]'): Attachment[] {
  try {
    return JSON.parse(saved).filter(
      (file: Record<string, unknown>) =>
        typeof file.name === 'string' && typeof file[file.kind === 'image' ? 'url' : 'text'] === 'string',
    );
  } catch {
    return [];
  }
}
