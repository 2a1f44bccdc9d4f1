import { html, nothing } from 'lit';
import type { RunState } from '../../sdk/index.js';
import { directionOf } from '../controls/direction.js';
import { showHidden } from '../controls/show-hidden.js';
import { BrowserTranslation } from '../element/browser-translation.js';
import type { Strings } from '../locales/english.js';
import { type Host, type LauncherStatus, overlays, showsPanel } from '../overlay/host.js';
import { progressLine } from '../plan/progress.js';
import { isBusy, isForVisitor, isUnfinished, waitsForSite } from '../session/activity.js';
import type { Conversation } from '../session/conversation.js';
import { recall, remember } from '../session/tab-storage.js';
import { preloadReplyParts } from '../transcript/lazy-parts.js';
import { Announcer } from './announcer.js';

export interface UnseenOutcome {
  run: RunState;
  kind: 'ended' | 'asks';
}

/** Reaches a visitor who is not looking at the transcript: on the launcher, by screen reader, or by opening the panel. */
export class Attention {
  readonly #announcer: Announcer;
  /** The card for which the panel last opened itself. */
  #openedFor?: string;
  /** The ids of the runs that `findUnseen` watches, and the key under which the tab stores them. */
  #watched: string[] = [];
  #key = '';

  constructor(
    private readonly host: Host,
    private readonly conversation: Conversation,
  ) {
    // The launcher's line and the announcements are the only text of the outer element that keeps changing.
    new BrowserTranslation(host);
    this.#announcer = new Announcer(host);
  }

  /** Whether there is a run to stop. */
  get isBusy(): boolean {
    return isBusy(this.conversation.state);
  }

  /**
   * A run that has waited for an outside approver ends or asks a question later, above newer messages or behind a closed
   * launcher. This is the oldest such outcome that the visitor has not seen, on this page or an earlier one. A question comes first.
   */
  findUnseen(): UnseenOutcome | undefined {
    const { state } = this.conversation;
    if (!state) return undefined;
    const { id, runs, pending } = state;
    if (this.#key !== `late:${id}`) {
      this.#key = `late:${id}`;
      this.#watched = recall(this.#key)?.split(' ') ?? [];
    }
    const isInView = (run: RunState) => showsPanel(this.host) && run === runs.at(-1);
    const watched = runs.filter((run) => {
      if (pending.some((item) => item.runId === run.id && !isForVisitor(item))) return true;
      if (!this.#watched.includes(run.id)) return false;
      return isUnfinished(run) || (run.status !== 'stopped' && !isInView(run));
    });
    this.#keep(watched.map((run) => run.id));

    const asks = (run: RunState) => pending.some((item) => item.runId === run.id && isForVisitor(item));
    const asking = watched.find((run) => asks(run) && !isInView(run));
    const run = asking ?? watched.find((run) => !isUnfinished(run));
    return run && { run, kind: asking ? 'asks' : 'ended' };
  }

  /** A question stays until it is answered. */
  readonly dismiss = ({ run, kind }: UnseenOutcome) => {
    if (kind === 'ended') this.#keep(this.#watched.filter((id) => id !== run.id));
    this.host.requestUpdate();
  };

  #keep(ids: string[]) {
    if (ids.join(' ') !== this.#watched.join(' ')) remember(this.#key, ids.join(' '));
    this.#watched = ids;
  }

  /** Call it before the element renders, since it may set `open`. */
  willUpdate() {
    const { host } = this;
    const { runs = [], pending = [] } = this.conversation.state ?? {};
    if (runs.length) preloadReplyParts(host);
    // Another agent's call waits for its own card, or behind the visitor's. They do not know of it, so the panel opens.
    const card = pending.find(isForVisitor);
    if (!card || card.id === this.#openedFor) return;
    if (!runs.some((run) => run.externalCall && (run.id === card.runId || run.status === 'queued'))) return;
    this.#openedFor = card.id;
    if (overlays(host)) host.open = true;
  }

  launcherStatus(strings: Strings): LauncherStatus {
    const { state } = this.conversation;
    const { isBusy } = this;
    const unseen = this.findUnseen();
    const needsAnswer = state?.pending.some(isForVisitor);
    // An outside approver may take days, during which the launcher should stay small.
    const progress = isBusy ? progressLine(state, strings) : undefined;
    const words = needsAnswer ? strings.needsAnswer : unseen ? strings.newAnswer : progress;
    return {
      isBusy: isBusy && !needsAnswer && !waitsForSite(state),
      line: words ? html`<span class="line" dir=${directionOf(words)}>${showHidden(words)}</span>` : nothing,
      hasBadge: needsAnswer || Boolean(unseen),
    };
  }

  renderAnnouncer(strings: Strings) {
    return this.#announcer.render(this.conversation.state, strings);
  }
}
