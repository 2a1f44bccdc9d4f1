import type { StreamingReply } from '../api/session-state.js';
import { Listeners } from '../base/waiting.js';
import type { Tab, TabMessage } from './tab.js';

const postEveryMs = 50;

/** The reply as it streams. It is never journalled: the driver passes it to the tabs that are watching. */
export class LiveReply {
  current?: StreamingReply;
  readonly changes = new Listeners<void>();
  #isWatched = false;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly tab: Tab,
    private readonly session: string,
  ) {}

  /** Called in the driver's tab, each time that the reply grows. */
  publish(reply: StreamingReply): void {
    this.#show(reply);
    this.#post();
  }

  receive(message: TabMessage): void {
    if (message.type === 'streaming') this.#show(message.reply);
    if (message.type === 'ping' && message.driver === this.tab.id) {
      this.#isWatched = true;
      this.#post();
    }
  }

  #show(reply: StreamingReply): void {
    this.current = reply;
    this.changes.emit();
  }

  #post(): void {
    if (!this.#isWatched || !this.current) return;
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      if (this.current) this.tab.post({ type: 'streaming', session: this.session, reply: this.current });
    }, postEveryMs);
  }
}
