import { consume } from '@lit/context';
import { css, html, nothing, type PropertyValues } from 'lit';
import { property, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import type { Agent, SessionInfo, SessionState } from '../../sdk/index.js';
import { isComposing, textKeys } from '../composer/text-keys.js';
import { actionStyles, renderAction } from '../controls/action-button.js';
import { baseStyles } from '../controls/base.styles.js';
import { directionOf } from '../controls/direction.js';
import { WidgetElement } from '../controls/widget-element.js';
import { allStrings } from '../locales/all-english.js';
import { isUnfinished } from '../session/activity.js';
import { type Conversation, conversationContext } from '../session/conversation.js';
import { choose, leave } from '../session/sessions.js';

const historyStyles = css`
  :host { flex: 1; min-height: 0; overflow: hidden auto; overscroll-behavior: contain; }
  .page { display: grid; grid-template-columns: minmax(0, 1fr); gap: 8px; max-width: 760px; margin: auto; padding: 10px 8px; }
  .top { display: flex; align-items: center; gap: 4px; }
  .back svg { rotate: -90deg; }
  .back:dir(rtl) svg { rotate: 90deg; }
  h3 { font-size: 1em; font-weight: 620; }
  h4 { margin: 10px 10px 0; font-size: 0.85em; font-weight: 600; }
  b { font-weight: 600; color: var(--_accent-text); }
  ul { display: grid; grid-template-columns: minmax(0, 1fr); gap: 2px; margin: 0; padding: 0; list-style: none; }
  li {
    display: flex; align-items: center; margin-bottom: 2px; padding-inline-end: 6px;
    border: 1px solid transparent; border-radius: calc(var(--_radius) * 0.65);
  }
  li:hover, li.form { background: var(--_surface); }
  li:has([aria-current]) { background: color-mix(in srgb, var(--_accent) 10%, var(--_background)); }
  .open { flex: 1; display: grid; min-width: 0; padding: 8px 10px; text-align: start; line-height: 1.4; border-radius: inherit; outline-offset: -2px; }
  .title { max-width: 100%; justify-self: start; font-weight: 550; overflow: hidden; white-space: nowrap; text-overflow: ellipsis; }
  .open .muted { font-size: 0.85em; }
  .open .muted::first-letter { text-transform: uppercase; }
  li.form { display: grid; grid-template-columns: minmax(0, 1fr); gap: 4px; padding: 10px; border-color: var(--_line); }
  .buttons { display: flex; flex-wrap: wrap; justify-content: end; gap: 6px; margin-top: 4px; }
  .button.danger { background: var(--_danger); color: var(--_background); border-color: transparent; }
  input {
    width: 100%; padding: 7px 10px; font: inherit; color: inherit; background: var(--_background);
    border: 1px solid color-mix(in srgb, var(--_text) 22%, var(--_background)); border-radius: calc(var(--_radius) * 0.55);
  }
  input:focus-visible { outline-offset: -1px; }
  .none { padding: 48px 16px; text-align: center; color: var(--_muted); }
  .live:not(:has(*)) { display: contents; }
  .more { justify-self: center; }
  @media (pointer: coarse) { input { font-size: max(16px, 1em); } }
  @media (hover: hover) and (pointer: fine) { li:not(:hover, :focus-within, :has([aria-current])) .action { opacity: 0; } }
`;

type Unclaimed = Pick<SessionInfo, 'id' | 'updatedAt'>;

type Task = 'rename' | 'delete' | 'open' | 'claim';

const dayMs = 86_400_000;
const pageSize = 50;

/** The visitor's conversations, to open, rename or delete. */
export class HistoryElement extends WidgetElement {
  static override styles = [baseStyles, actionStyles, historyStyles];

  /** The conversation on show. */
  @property({ attribute: false }) current?: SessionState;
  @property({ attribute: false }) close!: () => void;
  @consume({ context: conversationContext }) private conversation!: Conversation;
  @state() private sessions?: SessionInfo[];
  @state() private unclaimed: Unclaimed[] = [];
  @state() private shown = pageSize;
  /** The one row that is asking for a name or a confirmation. */
  @state() private asking?: { id: string; task: Task };
  @state() private done = '';
  /** Whether the list could not be read, because the session server is out of reach. */
  @state() private isUnreachable = false;

  override get strings() {
    return allStrings(super.strings);
  }

  override connectedCallback() {
    super.connectedCallback();
    // Another tab may have changed the list meanwhile.
    addEventListener('focus', this.#load);
    this.conversation.onSessionsChange = this.#load;
  }

  override disconnectedCallback() {
    super.disconnectedCallback();
    removeEventListener('focus', this.#load);
    this.conversation.onSessionsChange = undefined;
  }

  override focus() {
    this.#focusOn('.back');
  }

  protected override willUpdate(changed: PropertyValues<this>) {
    const before = changed.get('current');
    if (this.hasUpdated && (!changed.has('current') || (before && before.id === this.current?.id))) return;
    // With no session, the next one may be another person's.
    if (!this.current) {
      this.sessions = undefined;
      this.unclaimed = [];
      this.asking = undefined;
    }
    this.#load();
  }

  /** A row that moves, as when another device adds to its conversation, would lose the focus. */
  protected override update(changed: PropertyValues<this>) {
    const focused = this.shadowRoot?.activeElement as HTMLElement | null;
    super.update(changed);
    if (focused?.isConnected && !this.shadowRoot?.activeElement) focused.focus();
  }

  protected override firstUpdated() {
    this.focus();
  }

  protected override render() {
    const { strings, sessions = [] } = this;
    const writeDate = dateWriter(this.setup.locale);
    const row = (info: SessionInfo) =>
      this.asking?.id === info.id && this.asking.task !== 'claim'
        ? this.#renderForm(info, this.asking.task)
        : this.#renderRow(info, writeDate(info.updatedAt));
    return html`<div class="page" role="group" aria-labelledby="heading" @keydown=${this.#onEscape}>
      <div class="top">
        ${renderAction({ icon: 'up', name: 'back', label: strings.back, run: this.close })}
        <h3 id="heading">${strings.history}</h3>
      </div>
      ${sessions.length ? html`<ul>${repeat(sessions.slice(0, this.shown), ({ id }) => id, row)}</ul>` : nothing}
      <div class="live" aria-live="polite">${this.isUnreachable ? html`<p class="none">${strings.historyUnreachable}</p>` : nothing}</div>
      ${this.sessions?.length === 0 && !this.unclaimed.length ? html`<p class="none">${strings.noHistory}</p>` : nothing}
      ${sessions.length > this.shown ? html`<button class="button more" part="button" @click=${this.#showOlder}>${strings.showOlder}</button>` : nothing}
      ${this.unclaimed.length ? this.#renderUnclaimed(writeDate) : nothing}
      <span class="unseen" aria-live="polite">${this.done}</span>
    </div>`;
  }

  #renderRow({ id, title, activity }: SessionInfo, date: string) {
    const { strings } = this;
    const isCurrent = id === this.current?.id;
    const open = () =>
      !isCurrent && this.current?.runs.some(isUnfinished) ? this.#ask(id, 'open') : this.#open(id);
    return html`<li data-id=${id}>
      <button class="open" aria-current=${isCurrent || nothing} title=${title} @click=${open}>
        <bdi class="title" dir=${directionOf(title)}>${title}</bdi><span class="muted">${date}${activity ? html` · <b>${strings.chatActivity[activity]}</b>` : nothing}</span>
      </button>
      ${renderAction({ icon: 'pencil', name: 'rename', label: strings.renameChat(title), run: () => this.#ask(id, 'rename') })}
      ${renderAction({ icon: 'trash', name: 'delete', label: strings.deleteChat(title), run: () => this.#ask(id, 'delete') })}
    </li>`;
  }

  /** Conversations that belong to no user yet. Their titles stay out of the page until they are claimed. */
  #renderUnclaimed(writeDate: (time: number) => string) {
    const { strings, unclaimed, asking } = this;
    const title = strings.unclaimedChat;
    const row = ({ id, updatedAt }: Unclaimed) =>
      asking?.id === id && asking.task === 'claim'
        ? this.#renderForm({ id, title: `${title} · ${writeDate(updatedAt)}` }, 'claim')
        : html`<li data-id=${id}>
            <button class="open claim" @click=${() => this.#ask(id, 'claim')}><span class="title">${title}</span><span class="muted">${writeDate(updatedAt)}</span></button>
          </li>`;
    return html`<h4 class="muted" id="unclaimed">${strings.unclaimedChats}</h4>
      <ul aria-labelledby="unclaimed">${repeat(unclaimed, ({ id }) => id, row)}</ul>`;
  }

  #renderForm({ id, title, activity }: Pick<SessionInfo, 'id' | 'title' | 'activity'>, task: Task) {
    const { historyForms: forms } = this.strings;
    const deletion = activity === 'approver' ? forms.withdraw : activity ? forms.stop : forms.delete;
    const stopsCurrent = task === 'claim' && this.current?.runs.some(isUnfinished);
    const words = task === 'delete' ? deletion : forms[task];
    const run = {
      rename: () => this.#rename(id, title),
      delete: () => this.#delete(id),
      open: () => this.#open(id),
      claim: () => this.#open(id, true),
    }[task];
    const label = stopsCurrent ? `${words.label} ${forms.open.label}` : words.label;
    const keys = textKeys(run, this.#cancel);
    return html`<li class="form">
      ${
        task === 'rename'
          ? html`<input
              part="field" dir=${directionOf(title)} maxlength="200" enterkeyhint="done" aria-label=${label} .value=${title}
              @keydown=${keys}
            >`
          : html`<bdi class="title" id="title" dir=${directionOf(title)}>${title}</bdi><p class="muted" id="question">${label}</p>`
      }
      <div class="buttons" role="group" aria-labelledby=${task === 'rename' ? nothing : 'title question'}>
        <button class="button cancel" part="button" @click=${this.#cancel}>${this.strings.cancel}</button>
        <button class="button ${task === 'delete' ? 'danger' : 'primary'}" part=${task === 'delete' ? 'button' : 'button primary-button'} @click=${run}>${words.submit}</button>
      </div>
    </li>`;
  }

  readonly #load = async () => {
    const { conversation } = this;
    const [sessions, unclaimed = []] = await Promise.all([
      conversation.withAgent((agent) =>
        agent
          .sessions()
          .catch((error) => (error?.code === 'sync_unreachable' ? null : Promise.reject(error))),
      ),
      // These are only an offer, so a failure is left for the main list to report.
      conversation.withAgent((agent) => agent.unclaimedSessions().catch(() => [])),
    ]);
    this.isUnreachable = sessions === null;
    if (this.isUnreachable) conversation.refreshLater();
    // A session gets its title from its first message, so one without a title is empty.
    this.sessions = sessions?.filter(({ title }) => title);
    this.unclaimed = unclaimed;
  };

  async #ask(id: string, task: Task) {
    // The question names what deleting would stop, which may have changed since the list was read.
    if (task === 'delete') await this.#load();
    this.asking = { id, task };
    this.done = '';
    this.#focusOn(task === 'rename' ? 'input' : '.cancel');
  }

  readonly #cancel = () => {
    const { asking } = this;
    this.asking = undefined;
    if (asking) this.#focusOn(`.${asking.task}`, asking.id);
  };

  #onEscape(event: KeyboardEvent) {
    if (event.key !== 'Escape' || isComposing(event)) return;
    event.stopPropagation();
    if (this.asking) this.#cancel();
    else this.close();
  }

  /** Shows an earlier session, or claims it. The runs on show are stopped only once it has opened. */
  async #open(id: string, claims = false) {
    if (!claims && id === this.current?.id) return this.close();
    const { conversation } = this;
    const opened = await this.#attempt(async (agent) => {
      const next = await (claims ? agent.claimSession(id) : agent.session(id));
      const { session } = conversation;
      const previous = session?.state.runs.some(isUnfinished) ? session : undefined;
      if (conversation.shows(agent)) await conversation.moveOn(leave(previous).then(() => next));
    });
    if (opened) this.close();
    else await this.#load();
  }

  async #rename(id: string, before: string) {
    const title = this.renderRoot.querySelector('input')?.value.trim();
    if (!title || title === before) return this.#cancel();
    const { conversation } = this;
    const renamed = await this.#attempt((agent) => {
      // Renaming makes that session the latest, which a page load would otherwise open.
      if (conversation.session) choose(conversation.link.pageScope, conversation.session.id);
      return agent.renameSession(id, title);
    });
    if (!renamed) return;
    await this.#load();
    this.#cancel();
  }

  async #delete(id: string) {
    const index = this.sessions?.findIndex((info) => info.id === id) ?? 0;
    const { conversation } = this;
    const deleted = await this.#attempt(async (agent) => {
      // The session on show gives way to a new one first, so that the draft stays.
      if (id === conversation.session?.id) await conversation.startNew();
      await agent.deleteSession(id);
      conversation.others.load(agent);
    });
    if (!deleted) return;
    await this.#load();
    this.asking = undefined;
    this.done = this.strings.chatDeleted;
    this.#focusOn('.open', (this.sessions?.[index] ?? this.sessions?.at(-1))?.id);
  }

  /** Whether an action succeeded. It needs no open session, since the one on show may be one that will not open. */
  async #attempt(action: (agent: Agent) => Promise<unknown>) {
    this.conversation.report(undefined);
    return Boolean(await this.conversation.withAgent((agent) => action(agent).then(() => true)));
  }

  #showOlder() {
    const next = this.sessions?.[this.shown];
    this.shown += pageSize;
    this.#focusOn('.open', next?.id);
  }

  async #focusOn(selector: string, id?: string) {
    await this.updateComplete;
    const find = (query: string) => this.renderRoot.querySelector<HTMLElement>(query);
    const target = find(id ? `[data-id="${CSS.escape(id)}"] ${selector}` : selector) ?? find('.back');
    target?.focus();
    if (target instanceof HTMLInputElement) target.select();
  }
}

/** Returns a function that says when something was: a time today, "yesterday", or a date. */
function dateWriter(locale: string): (time: number) => string {
  const now = new Date();
  const midnightOf = (date: Date) => new Date(date).setHours(0, 0, 0, 0);
  const relative = new Intl.RelativeTimeFormat(locale, { numeric: 'auto' });
  const clock = new Intl.DateTimeFormat(locale, { timeStyle: 'short' });
  const day = new Intl.DateTimeFormat(locale, { dateStyle: 'medium' });
  return (time) => {
    const date = new Date(time);
    if (Number.isNaN(date.getTime())) return '';
    // Rounded, because a day on which the clocks change is an hour off.
    const days = Math.round((midnightOf(date) - midnightOf(now)) / dayMs);
    return days === 0 || days === -1
      ? `${relative.format(days, 'day')} ${clock.format(date)}`
      : day.format(date);
  };
}
