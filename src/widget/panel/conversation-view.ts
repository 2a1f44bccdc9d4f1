import { css, html, nothing } from 'lit';
import type { SavedTask, SessionState } from '../../sdk/index.js';
import { renderError } from '../controls/alert.js';
import { renderAlert } from '../controls/alert-box.js';
import { icon } from '../controls/icon.js';
import type { WidgetElement } from '../controls/widget-element.js';
import { ReportBar } from '../feedback/report-bar.js';
import { addStyles } from '../lazy.js';
import { extras } from '../lazy-parts.js';
import { wordsFor } from '../locales/english.js';
import { isUnfinished, leavingStops, needsNewChat } from '../session/activity.js';
import type { Conversation } from '../session/conversation.js';
import { taskViews } from '../tasks/task-shelf.js';
import type { TranscriptElement } from '../transcript/transcript.js';
import type { Attention } from './attention.js';

const styles = css`
  .leaving {
    display: flex; flex-wrap: wrap; justify-content: end; gap: 8px 6px; padding: 12px 16px;
    background: var(--_surface); border-bottom: 1px solid var(--_line);
  }
  .leaving p { width: 100%; }
`;

export type Panel = WidgetElement & {
  state?: SessionState;
  starters: readonly (string | SavedTask)[];
  inHistory: boolean;
  inTasks?: { task?: SavedTask };
  toggleHistory(): unknown;
};

/** Renders the parts of the panel that need a session: the transcript, New chat, notices and the progress line. */
export class ConversationView {
  /** Whether the visitor is being asked if New chat may stop what is unfinished. */
  #isConfirming = false;
  #sessionId?: string;
  readonly #report: ReportBar;

  constructor(
    private readonly host: Panel,
    private readonly conversation: Conversation,
    private readonly attention: Attention,
    private readonly startedHere: ReadonlySet<string>,
  ) {
    addStyles(host, styles);
    this.#report = new ReportBar(host, conversation, () => this.#uncover());
    conversation.others.onChange = () => host.requestUpdate();
    conversation.tasks.onChange = () => host.requestUpdate();
    conversation.tasks.open = (task) => {
      host.inHistory = false;
      host.inTasks = { task };
    };
    conversation.onSend = () => {
      this.#uncover();
      this.#transcript?.follow();
    };
  }

  /** The composer's hint, while a question waits for its answer. */
  get answerHint(): string | undefined {
    const { state, strings } = this.host;
    return state?.pending.some(({ kind }) => kind === 'question') ? strings.answerPlaceholder : undefined;
  }

  renderNewChatButton() {
    const { state, strings } = this.host;
    if (!state?.runs.length) return nothing;
    return html`<button class="button quiet new" part="button" @click=${this.#onNewChat}>${icon('plus')}<span class="label">${strings.newChat}</span></button>`;
  }

  /** The header's buttons that come before History. */
  renderButtons() {
    this.#report.update(this.host.inHistory || !!this.host.inTasks);
    return [this.#report.renderButton(), this.#renderTasksButton()];
  }

  /** There is no button, and none of its code is fetched, while there is no task to run. */
  #renderTasksButton() {
    const { host } = this;
    const { tasks } = this.conversation;
    tasks.starters = host.starters.filter((starter) => typeof starter !== 'string');
    tasks.refresh(!!host.inTasks);
    if (!tasks.saved.length && !tasks.starters.length && !host.inTasks) return nothing;
    const toggle = () => (host.inTasks ? this.#closeTasks() : tasks.open?.());
    return host.lazily(taskViews, (code) => code.renderTasksButton(host, !!host.inTasks, toggle));
  }

  renderBody() {
    const { host } = this;
    const { state, inHistory } = host;
    if (state?.id !== this.#sessionId) {
      this.#transcript?.follow();
      // The next session may be another person's.
      if (this.#sessionId) host.inTasks = undefined;
    }
    this.#sessionId = state?.id;
    return html`${this.#renderConfirmation()}
      ${this.#report.renderForm()}
      ${inHistory ? html`<agent-chat-history part="history" .current=${state} .close=${() => this.host.toggleHistory()}></agent-chat-history>` : nothing}
      ${host.inTasks ? this.#renderTasks(host.inTasks.task) : nothing}
      ${state?.runs.length ? html`<agent-chat-transcript ?hidden=${inHistory || !!host.inTasks} .state=${state} .openReport=${this.#report.isOffered ? this.#report.open : undefined}></agent-chat-transcript>` : nothing}`;
  }

  /** What is waiting out of view: an earlier request, or another conversation. */
  renderReminders() {
    return html`${this.#renderOutcomeBar()}<div class="notices" aria-live="polite">${this.#renderOtherWait()}</div>`;
  }

  renderProgress() {
    return html`<agent-chat-progress .state=${this.host.state} .reveal=${this.#revealWork}></agent-chat-progress>`;
  }

  get #transcript() {
    return this.host.renderRoot.querySelector<TranscriptElement>('agent-chat-transcript');
  }

  get #leavingStops() {
    return leavingStops(this.host.state, this.startedHere);
  }

  #renderTasks(task?: SavedTask) {
    const { host } = this;
    const blank = () => html`<div class="box"></div>`;
    const page = host.lazily(
      taskViews,
      (code) => code.renderTasksPage(this.conversation.tasks, task, this.#closeTasks),
      blank,
    );
    return taskViews.code ? page : blank();
  }

  readonly #closeTasks = async () => {
    const { host } = this;
    host.inTasks = undefined;
    await host.updateComplete;
    (host.renderRoot.querySelector<HTMLElement>('.tasks') ?? host).focus();
  };

  /** Takes the history or the tasks off the conversation. */
  #uncover() {
    this.host.inHistory = false;
    this.host.inTasks = undefined;
  }

  async #showTranscript() {
    this.#uncover();
    await this.host.updateComplete;
    return this.#transcript;
  }

  readonly #revealWork = async (runId: string) => (await this.#showTranscript())?.revealWork(runId);

  readonly #onNewChat = () => (this.#leavingStops ? this.#setConfirming(true) : this.#startNew());

  async #setConfirming(isConfirming: boolean) {
    const { host } = this;
    this.#isConfirming = isConfirming;
    host.requestUpdate();
    await host.updateComplete;
    host.renderRoot.querySelector<HTMLElement>(isConfirming ? '.leaving .button' : '.new')?.focus();
  }

  readonly #startNew = () => {
    this.#isConfirming = false;
    this.#uncover();
    this.conversation.startNew();
  };

  #renderConfirmation() {
    const { strings } = this.host;
    const stops = this.#isConfirming && this.#leavingStops;
    this.#isConfirming = Boolean(stops);
    if (!stops) return nothing;
    const cancel = (event: Event) => {
      event.stopPropagation();
      this.#setConfirming(false);
    };
    return html`<div class="leaving" role="group" aria-labelledby="leaving" @keydown=${(event: KeyboardEvent) => event.key === 'Escape' && cancel(event)}>
      <p id="leaving">${strings.newChatStops[stops]}</p>
      <button class="button" part="button" @click=${cancel}>${strings.cancel}</button>
      <button class="button primary" part="button primary-button" @click=${this.#startNew}>${strings.stopAndStartNew}</button>
    </div>`;
  }

  #renderOutcomeBar() {
    const unseen = this.attention.findUnseen();
    if (!unseen) return nothing;
    const dismiss = () => this.attention.dismiss(unseen);
    const show = async () => {
      (await this.#showTranscript())?.reveal(unseen.run.id);
      dismiss();
    };
    return this.host.lazily(extras, (code) => code.renderOutcomeBar(this.host, unseen, show, dismiss));
  }

  #renderOtherWait() {
    const { strings, state, inHistory } = this.host;
    const conversation = this.conversation;
    const other = conversation.others.besides(state?.id);
    if (!other || inHistory) return nothing;
    // The history asks before it stops the conversation on show.
    const run = () =>
      state?.runs.some(isUnfinished)
        ? this.host.toggleHistory()
        : conversation.withAgent((agent) => conversation.moveOn(agent.session(other.id)));
    const words = strings.otherChatWaits[other.activity === 'visitor' ? 'visitor' : 'approver'];
    return renderAlert({ tone: 'warning', words, action: { label: strings.openOtherChat, run } });
  }

  renderFault() {
    const { host } = this;
    const { strings, state } = host;
    const conversation = this.conversation;
    const fault = conversation.problem ?? state?.notice;
    if (!fault) return nothing;
    // What the server did not get is tried again only if it is the session's own work, or its opening.
    const wasDropped =
      fault.code === 'sync_unreachable' && conversation.problem && !conversation.awaitsServer;
    if (wasDropped) return renderAlert({ tone: 'warning', words: strings.errors.sync_unreachable });
    const notice = wordsFor(strings.notices, fault.code);
    if (notice) return renderAlert({ tone: 'warning', words: notice });
    if (fault.code === 'no_such_session')
      return renderAlert({ tone: 'warning', words: strings.notices.session_deleted });
    // A run that failed for this reason says so itself.
    if (!conversation.problem && state?.runs.at(-1)?.reason === fault.code) return nothing;
    const isUnreadable = !state?.runs.length && ['damaged_record', 'newer_format'].includes(fault.code);
    if (isUnreadable || needsNewChat(fault.code))
      return renderError(host, fault, { label: strings.newChat, run: () => conversation.startNew() });
    if (fault.code === 'user_storage_full' && !host.inHistory)
      return renderError(host, fault, { label: strings.history, run: () => host.toggleHistory() });
    if (fault.code === 'unauthorized' && !fault.fields)
      return renderAlert({ tone: 'warning', words: strings.errors.unauthorized });
    const mayOpen = !state && fault.code !== 'invalid_option';
    return renderError(host, fault, mayOpen ? { label: strings.retry, run: conversation.reopen } : undefined);
  }
}
