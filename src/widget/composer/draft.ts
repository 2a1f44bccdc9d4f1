import type { Attachment } from '../../sdk/index.js';
import type { Setup } from '../element/setup.js';
import { extras } from '../lazy-parts.js';
import { recall, remember } from '../session/tab-storage.js';
import type { FileNote, Offer } from './attachments/read-file.js';

export interface Message {
  text: string;
  attachments: readonly Attachment[];
  /** A starter was never in the draft, so it does not go back there if it cannot be sent. */
  isStarter?: boolean;
}

/** What the visitor has typed and attached. It outlasts a page load, since a run may change the page as they type. */
export class Draft {
  /** Called when the text or the files change. */
  onChange?: () => void;
  readonly files = new DraftFiles(() => this.onChange?.());
  /** The user's storage key. Absent until a session has opened, and until then nothing is saved. */
  scope?: string;
  /** Goes up whenever the draft is cleared for another user. */
  generation = 0;
  /** What the visitor sent before a session had opened, in order. */
  outbox: readonly Message[] = [];

  #text = '';

  get text(): string {
    return this.#text;
  }

  set text(text: string) {
    this.#text = text;
    this.#saveText();
    this.onChange?.();
  }

  get isEmpty(): boolean {
    return !this.#text.trim() && !this.files.list.length;
  }

  /** Empties the draft but keeps the saved copy, until the next `save`. */
  take(): Message {
    const text = this.#text;
    this.#text = '';
    return { text, attachments: this.files.take() };
  }

  /** Undoes `take`, keeping what has been added since. */
  putBack({ text, attachments, isStarter }: Message) {
    if (isStarter) return;
    this.text = [text, this.#text].filter(Boolean).join('\n');
    this.files.set([...attachments, ...this.files.list]);
  }

  /** Moves the outbox back into the draft, when no session can be opened. */
  cancelOutbox() {
    for (const message of this.outbox.toReversed()) this.putBack(message);
    this.outbox = [];
  }

  save() {
    this.#saveText();
    this.files.save();
  }

  /** Restores what was saved for `scope`, in front of whatever was typed while the user was unknown. */
  moveTo(scope: string) {
    if (this.scope === scope) return;
    this.scope = scope;
    this.text = [recall(`draft:${scope}`), this.#text].filter(Boolean).join('\n');
    this.files.moveTo(`files:${scope}`);
  }

  /** Empties the draft, and leaves the saved copy for when its owner comes back. */
  leave() {
    this.scope = undefined;
    this.outbox = [];
    this.generation++;
    this.text = '';
    this.files.leave();
  }

  #saveText() {
    if (this.scope) remember(`draft:${this.scope}`, this.#text);
  }
}

/** The files that wait to go with the next message. */
export class DraftFiles {
  list: readonly Attachment[] = [];
  /** Why the files last offered were refused or changed. */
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
