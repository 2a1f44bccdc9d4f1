import { html, type ReactiveControllerHost } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import type { SessionState } from '../../sdk/index.js';
import type { Strings } from '../locales/english.js';
import { tidyRepeat } from '../transcript/tidy-repeat.js';
import { type Announcement, announcements } from './announcements.js';

/** How long an announcement is left in the page before a later one may clear it away. */
const keptMs = 5000;

/** Unseen text is laid out too, so a very long answer is added over several frames. */
const longPiece = /.{1,20000}\S{0,100}/gsu;
const pieceGapMs = 50;

/**
 * The live region. Each announcement is a node of its own that is added to the others, so one that
 * follows at once takes nothing away, and the same words are spoken again when they are news again.
 */
export class Announcer {
  readonly #host: ReactiveControllerHost;
  #state?: SessionState;
  #said: { pieces: string[]; at: number }[] = [];

  constructor(host: ReactiveControllerHost) {
    this.#host = host;
  }

  render(state: SessionState | undefined, strings: Strings) {
    const before = this.#state;
    this.#state = state;
    // What a conversation holds when it is opened is history.
    if (!before || before.id !== state?.id) this.#said = [];
    else if (before.runs !== state.runs || before.pending !== state.pending) {
      const at = Date.now();
      const news = announcements(before, state, strings).map((words) => this.#entry(words, at));
      if (news.length) this.#said = [...this.#said.filter((said) => at - said.at < keptMs), ...news];
    }
    const nodes = repeat(
      this.#said,
      (said) => said,
      ({ pieces }) => html`<p>${pieces}</p>`,
    );
    return html`<div class="unseen announcer" role="status" aria-atomic="false"><p></p>${tidyRepeat(nodes)}</div>`;
  }

  /** Words that are on their way keep their place in the order. */
  #entry(words: Announcement, at: number) {
    if (typeof words === 'string') return { pieces: [words], at };
    const pieces: string[] = [];
    words.then(async (arrived) => {
      for (const piece of arrived.match(longPiece) ?? []) {
        pieces.push(piece);
        this.#host.requestUpdate();
        await new Promise((resolve) => setTimeout(resolve, pieceGapMs));
      }
    });
    return { pieces, at };
  }
}
