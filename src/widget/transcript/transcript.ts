import { css, html, nothing, type PropertyValues } from 'lit';
import { property, query, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import type { SessionState } from '../../sdk/index.js';
import { baseStyles } from '../controls/base.styles.js';
import { CopyElement } from '../controls/copy-button.js';
import { icon } from '../controls/icon.js';
import { WidgetElement } from '../controls/widget-element.js';
import { defineElements } from '../element/define-elements.js';
import { extras as panelExtras } from '../lazy-parts.js';
import type { PlanElement } from '../plan/plan.js';
import { ProgressElement } from '../plan/progress.js';
import { isForVisitor, isUnfinished, waitsForSite } from '../session/activity.js';
import { taskViews } from '../tasks/task-shelf.js';
import { EditorElement } from './editor.js';
import { FollowBottom } from './follow-bottom.js';
import { extras, markdown, plansAndCards, undoViews } from './lazy-parts.js';
import { RunElement } from './run.js';
import { tidyRepeat } from './tidy-repeat.js';

const styles = css`
  :host { position: relative; flex: 1; display: flex; min-height: 0; }
  :host([data-loading]) { opacity: 0; }
  .box {
    position: relative; flex: 1; min-width: 0; overflow: hidden auto; overscroll-behavior: contain;
    overflow-anchor: none; outline-offset: -2px;
  }
  .runs { display: flex; flex-direction: column; gap: 24px; max-width: 760px; min-height: 100%; margin: auto; padding: 18px 16px; }
  .jump {
    position: absolute; inset: auto 0 10px; width: fit-content; margin: auto;
    border-radius: calc(var(--_radius) * 2); box-shadow: 0 3px 12px #0002;
  }
`;

const margin = 16;
const runsAtOnce = 6;
const mostWhileFollowing = 30;
const longestHiddenMs = 1000;

/** The scrolling list of runs, of which older ones are rendered as the reader nears them. */
export class TranscriptElement extends WidgetElement {
  static override styles = [baseStyles, styles];

  @property({ attribute: false }) state?: SessionState;
  /** Absent unless the site takes reports. */
  @property({ attribute: false }) openReport?: () => void;
  /** Whether a card that needs an answer is in view. The jump button would only cover its buttons. */
  @state() private cardInView = false;
  @query('.box') box!: HTMLElement | null;

  readonly #scroll = new FollowBottom(this, () => this.#widenNearTop());
  /** The index of the first run that is rendered. All after it are rendered too. */
  #first = 0;

  /** Goes to the end, and stays there as more arrives. */
  follow() {
    this.#scroll.follow();
  }

  /** Brings a run into view: all of it if it fits, or else from its outcome on. */
  async reveal(runId: string) {
    if (!this.#elementOf(runId)) {
      this.#renderFrom(this.state?.runs.findIndex(({ id }) => id === runId) ?? 0);
      this.requestUpdate();
      // By then the runs have rendered too.
      await new Promise(requestAnimationFrame);
    }
    const { box } = this;
    const element = this.#elementOf(runId);
    if (!box || !element) return;
    const start = element.offsetHeight + 2 * margin <= box.clientHeight ? element : element.outcome;
    this.#scroll.moveBy(start.getBoundingClientRect().top - box.getBoundingClientRect().top - margin);
    element.tabIndex = -1;
    element.focus({ preventScroll: true });
  }

  /** Brings a run's card or plan into view, and opens the plan. */
  async revealWork(runId: string) {
    const work = this.#elementOf(runId)?.work;
    if (!this.box || !work) return;
    if (work.matches('agent-chat-plan')) await (work as PlanElement).unfold();
    else work.tabIndex = -1;
    this.#scroll.moveBy(work.getBoundingClientRect().top - this.box.getBoundingClientRect().top - margin);
    work.focus({ preventScroll: true });
  }

  override focus() {
    this.box?.focus({ preventScroll: true });
  }

  protected override willUpdate(changed: PropertyValues<this>) {
    const before = changed.get('state');
    if (!this.state || !changed.has('state') || this.state.runs === before?.runs) return;
    const { id, runs } = this.state;
    if (id !== before?.id) {
      this.#first = runs.length;
      // A conversation that holds only a message just sent has nothing that could jump.
      if (runs.some((run) => run.parts.length || !isUnfinished(run))) this.#hideWhileLoading();
    } else if (this.#scroll.following && runs.length > before.runs.length) {
      // Old runs are dropped only when a new one arrives, and only while the reader is at the end.
      this.#first = Math.max(this.#first, runs.length - mostWhileFollowing);
    }
    this.#renderFrom(runs.length - runsAtOnce);
    // A run that is under way may hold a card, which must be there to be answered.
    const unfinished = runs.findIndex(isUnfinished);
    if (unfinished >= 0) this.#renderFrom(unfinished);
  }

  #renderFrom(index: number) {
    this.#first = Math.max(0, Math.min(this.#first, index));
  }

  /** Hides a saved conversation briefly while its parts arrive, or its rows would jump as each one did. */
  async #hideWhileLoading() {
    const parts = [markdown, plansAndCards, extras, undoViews, panelExtras, taskViews];
    const overdue = new Promise((resolve) => setTimeout(resolve, longestHiddenMs, 'overdue'));
    let outcome: unknown;
    // A part that arrives may ask for another.
    while (outcome !== 'overdue') {
      // By the next frame the runs have rendered and asked for their parts, and nothing is painted yet.
      await new Promise(requestAnimationFrame);
      const arriving = parts.flatMap((part) => part.arriving ?? []);
      if (!arriving.length) return;
      this.toggleAttribute('data-loading', true);
      outcome = await Promise.race([Promise.all(arriving), overdue]);
      this.toggleAttribute('data-loading', false);
    }
  }

  protected override render() {
    const { strings } = this;
    const { runs = [], pending = [], streaming } = this.state ?? {};
    const shown = runs.slice(this.#first);
    const items = repeat(
      shown,
      (run) => run.id,
      (run, index) => html`<agent-chat-run
        .run=${run}
        .later=${shown.length - 1 - index}
        .latest=${run.id === this.state?.currentRunId && !(run.task && run.status === 'limited')}
        .openReport=${index === shown.length - 1 ? this.openReport : undefined}
        .waitsForSite=${waitsForSite(this.state)}
        .isElsewhere=${!!this.state?.drivenElsewhere && run.status === 'running'}
        .streaming=${streaming?.runId === run.id ? streaming : undefined}
        .pending=${pending.some((item) => item.runId === run.id) ? pending : undefined}
      ></agent-chat-run>`,
    );
    const jump = html`<button class="button jump" part="button" @click=${this.#jump}>${icon('down')}${this.#asking ? strings.needsAnswer : strings.jumpToLatest}</button>`;

    // A log is a live region by default, and a screen reader would speak every token.
    return html`<div
        class="box" part="transcript" role="log" aria-live="off" aria-label=${strings.conversation} tabindex="0"
        @scroll=${this.#onScroll} @click=${this.#holdWhenOpening}
      ><div class="runs">${tidyRepeat(items)}</div></div>
      ${this.#scroll.following || !this.#scroll.hasMore || this.cardInView ? nothing : jump}`;
  }

  protected override updated() {
    // The runs render after this element does.
    if (!this.#scroll.following) requestAnimationFrame(() => this.#lookForCard());
  }

  #onScroll() {
    this.#scroll.onScroll();
    this.#widenNearTop();
    this.#lookForCard();
  }

  /**
   * Keeps a screenful of runs above a reader who scrolls up, so that scrolling meets no edge and Tab finds the next
   * button. A reader at the end needs only enough to start scrolling.
   */
  #widenNearTop() {
    const { box } = this;
    if (!this.#first || !box?.clientHeight) return;
    if (box.scrollTop >= (this.#scroll.following ? 4 * margin : box.clientHeight)) return;
    this.#renderFrom(this.#first - runsAtOnce);
    this.requestUpdate();
  }

  #lookForCard() {
    const card = this.#elementOf(this.#asking?.runId)?.outcome.getBoundingClientRect();
    const view = this.box?.getBoundingClientRect();
    this.cardInView = Boolean(
      card && view && card.top < view.bottom - 4 * margin && card.bottom > view.top + 4 * margin,
    );
  }

  #elementOf(runId?: string) {
    return [...this.renderRoot.querySelectorAll<RunElement>('agent-chat-run')].find(
      ({ run }) => run.id === runId,
    );
  }

  get #asking() {
    return this.state?.pending.find(isForVisitor);
  }

  #jump() {
    const runId = this.#asking?.runId;
    if (runId && runId !== this.state?.runs.at(-1)?.id) return this.reveal(runId);
    this.follow();
    this.focus();
  }

  #holdWhenOpening(event: Event) {
    const opens = (node: EventTarget) =>
      node instanceof Element && node.matches('[aria-expanded], summary, .show-all, .edit, .tick');
    if (event.composedPath().some(opens)) this.#scroll.hold();
  }
}

defineElements({
  'agent-chat-copy': CopyElement,
  'agent-chat-progress': ProgressElement,
  'agent-chat-editor': EditorElement,
  'agent-chat-run': RunElement,
  'agent-chat-transcript': TranscriptElement,
});
