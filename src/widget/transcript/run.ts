import { consume } from '@lit/context';
import { css, html, nothing, type PropertyValues } from 'lit';
import { property, state } from 'lit/decorators.js';
import { guard } from 'lit/directives/guard.js';
import { repeat } from 'lit/directives/repeat.js';
import type { Attachment, Pending, Rating, RunState, StreamingReply } from '../../sdk/index.js';
import { headlineOf, kindOf } from '../cards/card-titles.js';
import { renderFiles } from '../composer/attachments/files.js';
import { actionStyles, renderAction } from '../controls/action-button.js';
import { renderAlert } from '../controls/alert-box.js';
import { alertStyles, baseStyles } from '../controls/base.styles.js';
import { directionOf } from '../controls/direction.js';
import { icon } from '../controls/icon.js';
import { showHidden } from '../controls/show-hidden.js';
import { WidgetElement } from '../controls/widget-element.js';
import type { AllStrings } from '../locales/all-english.js';
import { saveAsTask } from '../locales/english/save-as-task.js';
import { Clock } from '../plan/clock.js';
import { renderShownResults } from '../results/show-results.js';
import { isForVisitor, isRunning, isUnfinished } from '../session/activity.js';
import { type Conversation, conversationContext } from '../session/conversation.js';
import { feedbackFormId } from '../session/sessions.js';
import { taskIcon } from '../tasks/task-icon.js';
import { hasTaskEnding, taskViews } from '../tasks/task-shelf.js';
import { extras, feedbackForm, plansAndCards, undoViews } from './lazy-parts.js';
import {
  LiveParts,
  partsStyles,
  renderAnswer,
  renderAnswerActions,
  renderParts,
  renderSources,
  type Scene,
  wordCost,
} from './parts.js';
import { receiptStyles, renderReceipt } from './receipt.js';
import { renderRunStatus } from './run-status.js';

const styles = css`
  :host { position: relative; display: grid; grid-template-columns: minmax(0, 1fr); gap: 12px; }
  :host(:focus) { outline: 0; }
  .draft { color: var(--_muted); }
  .cost { margin-top: -6px; font-size: 0.83em; font-variant-numeric: tabular-nums; }
  .caller { padding-inline-start: 10px; border-inline-start: 2px solid; font-size: 0.9em; overflow-wrap: anywhere; }
  .said { display: grid; grid-template-columns: minmax(0, 1fr); margin-bottom: -10px; }
  .said .chips { justify-content: end; margin-bottom: 6px; }
  .said .message { margin-bottom: 1px; }
  /* A row of buttons keeps its height while empty, so that nothing moves when they arrive. */
  .actions { display: flex; align-items: center; min-height: 28px; transition: opacity 0.12s; }
  .said .actions { justify-content: end; }
  .after { margin-block: -8px -12px; margin-inline-start: -6px; }
  .after .after { margin: 0; }
  .action.worded { font-size: 0.87em; font-weight: 550; }
  .save { margin-inline-start: auto; }
  .down svg { rotate: 180deg; }
  .line { display: flex; gap: 8px; line-height: 20px; }
  .line svg { margin-top: 2px; }
  .line button { flex: none; align-self: start; min-height: 24px; margin-block: -2px; font-weight: 550; color: var(--_accent-text); }
  .icon-spinner { color: var(--_accent-text); }
  @media (pointer: coarse) { .actions { min-height: 38px; } }
  @media (hover: hover) and (pointer: fine) {
    .said:not(:hover, :focus-within) .actions,
    :host(:not(:hover, :focus-within)) :is(.after, .save):not(.kept) { opacity: 0; }
  }
`;

const longSilenceMs = 5000;

/** A visitor's message and the work and answer that followed. Once ended, a run is not rendered again. */
export class RunElement extends WidgetElement {
  static override styles = [baseStyles, alertStyles, partsStyles, actionStyles, receiptStyles, styles];

  @property({ attribute: false }) run!: RunState;
  @property({ attribute: false }) streaming?: StreamingReply;
  /** The session's pending items, if any of them is this run's. */
  @property({ attribute: false }) pending?: readonly Pending[];
  /** Whether this is the session's current run, the only one that can be retried or continued. */
  @property({ attribute: false }) latest = false;
  /** Nothing new can start, so no work is shown as under way and no button offers any. */
  @property({ attribute: false }) waitsForSite = false;
  /** Whether another device drives the run, so that its reply does not stream here. */
  @property({ attribute: false }) isElsewhere = false;
  /** Opens the form that reports the conversation. Only the last run has it, and only if the site takes reports. */
  @property({ attribute: false }) openReport?: () => void;
  @state() last = false;
  /** Whether the receipt asks the visitor to confirm "Undo all". */
  @state() confirmsUndo = false;
  @state() private editing = false;
  @state() private savingTask = false;
  /** Set while the form for a comment is on show: the visitor has just `rated` the answer, or their text was `restored`. */
  @state() private commenting?: 'rated' | 'restored';
  /** How many times the visitor has asked for more of the receipt. */
  @state() private receiptPages = 0;
  @consume({ context: conversationContext }) conversation!: Conversation;

  readonly #clock = new Clock(this);
  readonly #parts = new LiveParts();
  #scene: Scene = { live: false, pending: [] };
  /** A summary of what the model has sent so far, and when that last changed. */
  #received?: { summary: string; at: number };
  #later = 0;

  /** How many runs follow it. It is not reactive, or each new message would render every run again. */
  set later(count: number) {
    this.#later = count;
    this.last = count === 0;
    if (this.editing) this.requestUpdate();
  }

  /** Where to scroll to for the run's outcome: its first card for the visitor, or else its answer or its error. */
  get outcome(): Element {
    const find = (selector: string) => this.renderRoot.querySelector(selector);
    return find('agent-chat-card.asks') ?? find('.answer, .receipt, .alert:not(.earlier)') ?? this;
  }

  /** Where to scroll to for the work in progress: its first card for the visitor, or else its latest plan or calls. */
  get work(): HTMLElement {
    const all = (selector: string) => [...this.renderRoot.querySelectorAll<HTMLElement>(selector)];
    return all('agent-chat-card.asks')[0] ?? all('agent-chat-plan, .group').at(-1) ?? this;
  }

  /** The rating is recorded at once, whether or not a comment follows. */
  rate(rating?: Rating) {
    const { conversation, run } = this;
    conversation.actions.rate(run.id, rating);
    this.commenting = rating === 'down' && conversation.takesReports ? 'rated' : undefined;
  }

  /** The scene keeps its identity while text streams, so that the steps are not rendered again. */
  protected override willUpdate(changed: PropertyValues<this>) {
    if (!this.hasUpdated) this.#restoreForms();
    const answering = Boolean(this.streaming?.text || this.run.checking) && !this.streaming?.plan;
    const hasChanged = changed.has('run') || changed.has('pending') || changed.has('waitsForSite');
    if (!hasChanged && answering === this.#scene.answering) return;
    const { id, status } = this.run;
    const pending = this.pending?.filter((item) => item.runId === id) ?? [];
    const active = status === 'running' || status === 'waiting';
    const live = active && !this.waitsForSite && !pending.some((item) => item.kind === 'resume');
    this.#scene = { live, ended: !isUnfinished(this.run), answering, pending };
  }

  #restoreForms() {
    const { run, conversation } = this;
    const { forms } = conversation;
    this.editing = Boolean(forms.get(run.id));
    if (run.rating === 'down' && conversation.takesReports && forms.get(feedbackFormId(run.id)))
      this.commenting = 'restored';
  }

  protected override render() {
    const { run, streaming, strings } = this;
    const { cost } = run.usage;
    const { earlierWrites, shortenedFiles } = run;
    const parts = this.#parts.of(run, streaming);
    const showsWork =
      Boolean(streaming?.text) || this.#parts.isPlanning || !!run.undoes || run.parts.some(isRunning);
    const isSilent = this.#isSilent();

    return html`${run.externalCall || run.task ? nothing : html`<span class="unseen">${strings.youSaid}</span>`}
      ${this.editing ? this.#renderEditor() : this.#renderMessage()}
      ${earlierWrites?.length ? this.lazily(extras, (code) => code.renderEarlierWrites(this, earlierWrites)) : nothing}
      ${shortenedFiles?.length ? renderAlert({ tone: 'warning', words: strings.filesShortened(shortenedFiles.map(showHidden)) }) : nothing}
      ${run.undoes ? this.lazily(undoViews, (code) => code.renderUndoRun(this, this.#scene)) : renderParts(this, parts, this.#scene)}
      ${renderShownResults(this, run, run.task && { title: run.input })}
      ${renderAnswer(this, run, streaming)}
      ${renderSources(this, run)}
      ${this.#renderReceipt()}
      ${repeat(this.#scene.pending, (item) => item.id, this.#renderCard)}
      ${hasTaskEnding(run) ? this.lazily(taskViews, (code) => code.renderEnding(this, run)) : renderRunStatus(this, this.#clock, { showsWork, isSilent })}
      ${isUnfinished(run) ? html`<span class="unseen" aria-live="polite">${isSilent ? strings.modelSilent : nothing}</span>` : nothing}
      ${cost && !isUnfinished(run) ? html`<p class="cost muted">${wordCost(cost, this.setup)}</p>` : nothing}
      ${this.#renderActions()}
      ${this.commenting ? this.lazily(feedbackForm, this.#renderCommentForm) : nothing}
      ${run.status === 'failed' && this.openReport ? html`<div class="actions after kept"><button class="action worded" @click=${this.openReport}>${icon('flag')}${strings.reportChat}</button></div>` : nothing}`;
  }

  readonly #renderCommentForm = () => {
    const close = () => {
      this.commenting = undefined;
      this.renderRoot.querySelector<HTMLElement>('.down')?.focus();
    };
    return html`<agent-chat-feedback class="comment" .runId=${this.run.id} .waitsForSite=${this.waitsForSite} .takesFocus=${this.commenting === 'rated'} .close=${close}></agent-chat-feedback>`;
  };

  /** A task's run has no answer to rate or regenerate. A run whose plan finished also offers to save it. */
  #renderActions() {
    const { run, last, savingTask } = this;
    if (isUnfinished(run)) return nothing;
    if (run.task)
      return this.lazily(taskViews, (code) => code.renderRunAgain(this, run, this.conversation.tasks));
    const hasPlan = run.parts.some(
      (part) => part.kind === 'plan' && part.plan.scripts.at(-1)?.status === 'succeeded',
    );
    if (!hasPlan) return renderAnswerActions(this);
    const toggle = () => {
      this.savingTask = !savingTask;
      this.renderRoot.querySelector<HTMLElement>('.save')?.focus();
    };
    const form = () => html`<agent-chat-save-task .runId=${run.id} .close=${toggle}></agent-chat-save-task>`;
    return html`<div class="actions after kept">
        ${renderAnswerActions(this)}
        <button class="action worded save ${last || savingTask ? 'kept' : ''}" aria-expanded=${savingTask} @click=${toggle}
        >${taskIcon()}${(this.strings as Partial<AllStrings>).tasks?.saveAsTask ?? saveAsTask}</button>
      </div>
      ${savingTask ? this.lazily(taskViews, form) : nothing}`;
  }

  #renderReceipt() {
    const { run, strings, receiptPages, confirmsUndo } = this;
    const { changed = [], unknown = [] } = run.receipt ?? {};
    const undo =
      !this.waitsForSite && [...changed, ...unknown].some(({ canUndo }) => canUndo)
        ? undoViews.use(this)
        : undefined;
    const showMore = () => this.receiptPages++;
    return guard([run.receipt, strings, receiptPages, undo, confirmsUndo], () =>
      renderReceipt(run, strings, receiptPages, showMore, undo?.undoControls(this)),
    );
  }

  #isSilent(): boolean {
    const { awaitsModel, retry, status, usage } = this.run;
    const { text = '', reasoning = '', plan } = this.streaming ?? {};
    const isAwaited =
      awaitsModel && status === 'running' && !retry && !this.isElsewhere && !this.waitsForSite;
    const summary = JSON.stringify([isAwaited, usage.modelCalls, text.length, reasoning.length, plan]);
    if (summary !== this.#received?.summary) this.#received = { summary, at: Date.now() };
    return Boolean(isAwaited) && this.#clock.now() - this.#received.at >= longSilenceMs;
  }

  /** A card that cannot be loaded says what it is about. It has no buttons, so nothing is approved unseen. */
  readonly #renderCard = (item: Pending) => {
    const { strings } = this;
    const shown = (this.run.undoes && undoViews.code?.rewordCard(this, item)) || item;
    const card = () =>
      html`<agent-chat-card class=${isForVisitor(item) ? 'asks' : nothing} .pending=${shown} .waitsForSite=${this.waitsForSite}></agent-chat-card>`;
    const notice = () => {
      const words = strings.spoken.card(kindOf(item, strings), headlineOf(item, strings));
      return renderAlert({ tone: 'warning', words, cause: strings.loadFailed });
    };
    return this.lazily(plansAndCards, card, notice);
  };

  #renderMessage() {
    const { run, strings } = this;
    if (run.undoes) return nothing;
    if (run.externalCall) {
      return html`<p class="caller muted" part="other-agent">${strings.otherAgent(showHidden(run.externalCall.title))}</p>`;
    }
    if (run.task) {
      const plain = () =>
        html`<p class="message" part="message" dir=${directionOf(run.input)}>${run.input}</p>`;
      return html`<div class="said">
        ${renderFiles(this, run.attachments)}${this.lazily(taskViews, (code) => code.renderTaskMessage(this, run), plain)}
      </div>`;
    }
    const edit = () => {
      this.editing = true;
    };
    return html`<div class="said">
      ${renderFiles(this, run.attachments)}
      ${run.input ? html`<p class="message" part="message" dir=${directionOf(run.input)}>${run.input}</p>` : nothing}
      <div class="actions">
        ${run.input ? html`<agent-chat-copy .text=${run.input} .label=${strings.copyMessage}></agent-chat-copy>` : nothing}
        ${renderAction({ icon: 'pencil', name: 'edit', label: strings.editMessage, run: edit })}
      </div>
    </div>`;
  }

  #renderEditor() {
    const { run, conversation } = this;
    const submit = (text: string, files: readonly Attachment[]) =>
      conversation.actions.edit(run.id, text, files);
    const cancel = async () => {
      this.editing = false;
      conversation.forms.set(run.id);
      await this.updateComplete;
      this.renderRoot.querySelector<HTMLElement>('.edit')?.focus();
    };
    const all = run.attachments ?? [];
    const keep = (text: string, files: readonly Attachment[]) => {
      const removed = all.flatMap((file, index) => (files.includes(file) ? [] : `${index}`));
      conversation.forms.set(run.id, { text, removed });
    };
    const kept = () => conversation.forms.get(run.id);
    // The guards set these once, or each render of a run in progress would undo the visitor's changes.
    return html`<agent-chat-editor
      .text=${guard([], () => kept()?.text ?? run.input)} .takesFocus=${guard([], () => this.hasUpdated)}
      .files=${guard([], () => all.filter((_, index) => !kept()?.removed?.includes(`${index}`)))}
      .later=${this.#later} .keep=${keep} .submit=${submit} .cancel=${cancel}
    ></agent-chat-editor>`;
  }
}
