import { html, LitElement, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { messageOf } from '../../../sdk/base/errors.js';
import { pause } from '../../../sdk/base/waiting.js';
import type { Connection, Fault, SessionExport } from '../../../sdk/index.js';
import type { SupportEntry, SupportFilter } from '../../../shared/session-protocol.js';
import { probeStyles, renderProbe } from '../../../widget/element/readable-colours.js';
import { conversationStyles, frameStyles, waterfallStyles } from '../element/agent-inspector.styles.js';
import { clip, counted } from '../element/format.js';
import { gapsIn, renderDownloads, SessionView } from '../element/session-view.js';
import type { Trace } from '../trace/span.js';
import { traceInSlices } from '../trace/trace-session.js';
import { supportStyles } from './agent-support.styles.js';
import { renderFilters, renderRow } from './conversation-list.js';
import { type ListPage, listConversations, readConversation } from './support-client.js';

/** The conversation on show. It is loading until it has a `trace` or there is a fault. */
interface Opened {
  row: SupportEntry;
  data?: SessionExport;
  trace?: Trace;
}

const typingMs = 300;

const faultTitles = new Map([
  ['signed_out', 'You are signed out'],
  ['not_staff', 'Staff only'],
  ['unreachable', 'The server cannot be reached'],
]);

const keyOf = ({ user, scope, session }: SupportEntry): string => JSON.stringify([user, scope, session]);

/** A framework makes a new object or function at each render, which must not close what is being read. */
const areOtherHeaders = (next: unknown, last: unknown): boolean =>
  typeof next !== typeof last || JSON.stringify(next) !== JSON.stringify(last);

/**
 * For staff: the conversations on a session server, each of which opens in the inspector. It only reads.
 *
 * @tag agent-support
 *
 * @cssprop --agent-inspector-height - The height of a conversation, and of its waterfall.
 */
export class AgentSupport extends LitElement {
  static override styles = [frameStyles, conversationStyles, waterfallStyles, supportStyles, probeStyles];

  /** The session server's address. */
  @property() url?: string;
  /** Sent with each request, as an agent's `headers` are. */
  @property({ attribute: false, hasChanged: areOtherHeaders }) headers?: Connection['headers'];
  /** `light` or `dark`. Default: the system's. */
  @property({ reflect: true }) theme?: 'light' | 'dark';

  @state() private filter: SupportFilter = {};
  /** The `after` of each page from the second to the one on show. */
  @state() private cursors: string[] = [];
  @state() private page?: ListPage;
  @state() private opened?: Opened;
  @state() private fault?: Fault;

  readonly #view = new SessionView(this);
  /** Of the one request that is wanted. Each new one ends the last, so a slow reply is never shown. */
  #request?: AbortController;

  override connectedCallback(): void {
    super.connectedCallback();
    addEventListener('online', this.#onOnline);
    if (this.hasUpdated) this.#refresh();
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    removeEventListener('online', this.#onOnline);
    this.#request?.abort();
  }

  protected override willUpdate(changed: PropertyValues<this>): void {
    if (!this.hasUpdated || changed.has('url') || changed.has('headers')) this.#list([]);
  }

  readonly #onOnline = (): void => {
    if (this.fault?.code === 'unreachable') this.#refresh();
  };

  #refresh(): void {
    if (this.opened) this.#open(this.opened.row);
    else this.#list(this.cursors);
  }

  async #load(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
    this.#request?.abort();
    this.#request = new AbortController();
    const { signal } = this.#request;
    this.fault = undefined;
    try {
      await work(signal);
    } catch (error) {
      if (signal.aborted) return;
      this.fault = { code: String(Object(error).code), message: messageOf(error) };
      // The list was for someone who is no longer admitted.
      if (['signed_out', 'not_staff'].includes(this.fault.code)) {
        if (this.opened) this.#focus('h2');
        this.page = this.opened = undefined;
      }
    }
  }

  #list(cursors: string[], delayMs = 0): Promise<void> {
    this.cursors = cursors;
    this.page = this.opened = undefined;
    return this.#load(async (signal) => {
      if (delayMs) await pause(delayMs, signal);
      const page = await listConversations(this, { ...this.filter, after: cursors.at(-1) }, signal);
      if (!signal.aborted) this.page = page;
    });
  }

  #open(row: SupportEntry): Promise<void> {
    this.opened = { row };
    return this.#load(async (signal) => {
      const data = await readConversation(this, row, signal);
      if (signal.aborted) return;
      this.opened = { row, data };
      const trace = await traceInSlices(data, signal);
      if (signal.aborted) return;
      this.opened = { row, data, trace };
      this.#view.choose({ key: keyOf(row), data, trace }, troubledRun(trace));
    });
  }

  #close({ row }: Opened): void {
    this.#request?.abort();
    this.opened = this.fault = undefined;
    this.#focus(`li:nth-child(${Number(this.page?.conversations.indexOf(row)) + 1}) > .entry`);
  }

  /** For when the control that has the focus is about to leave the page. */
  async #focus(selector: string): Promise<void> {
    await this.updateComplete;
    this.renderRoot.querySelector<HTMLElement>(selector)?.focus();
  }

  protected override render() {
    const { opened, fault } = this;
    const problems = gapsIn(opened?.trace).map((problem) => html`<p class="problem">${problem}</p>`);
    return html`
      <section class="root ${opened ? 'opened' : ''}" aria-labelledby="title" lang="en" dir="ltr">
        <div class="toolbar">
          ${opened ? html`<button @click=${() => this.#close(opened)}>Back to the list</button>` : nothing}
          <h2 id="title" tabindex="-1"><bdi>${opened ? clip(opened.row.title) : 'Conversations'}</bdi></h2>
          <button @click=${this.#refresh}>Refresh</button>
          ${opened?.data ? renderDownloads({ ...opened, data: opened.data, sessionId: opened.row.session }, this) : nothing}
        </div>
        ${opened ? nothing : renderFilters(this.filter, this.#changeFilter)}
        <p class="unseen" role="status">${this.#status()}</p>
        <div role="alert">${fault ? this.#renderFault(fault) : problems}</div>
        ${opened ? this.#renderOpened(opened) : this.#renderList()}
      </section>${renderProbe()}
    `;
  }

  #status(): string {
    const { opened, page, fault, cursors } = this;
    if (fault) return '';
    if (opened) return opened.trace ? `Opened, with ${counted(opened.trace.runs.length, 'run')}` : 'Loading';
    return page
      ? `Page ${cursors.length + 1}: ${counted(page.conversations.length, 'conversation')}`
      : 'Loading';
  }

  readonly #changeFilter = (fields: SupportFilter, isTyping = false): void => {
    this.filter = { ...this.filter, ...fields };
    this.#list([], isTyping ? typingMs : 0);
  };

  #renderFault({ code, message }: Fault): TemplateResult {
    const title =
      faultTitles.get(code) ??
      (this.opened ? 'This conversation cannot be shown' : 'The list could not be read');
    const retry = (): void => {
      this.#refresh();
      this.#focus('h2');
    };
    return html`<p class="empty"><strong>${title}</strong> ${clip(message, 500)} <button @click=${retry}>Try again</button></p>`;
  }

  #renderList(): TemplateResult {
    const { page, cursors, fault } = this;
    const row = (entry: SupportEntry): TemplateResult =>
      renderRow(entry, () => {
        this.#open(entry);
        this.#focus('h2');
      });
    // The buttons stay while a page loads, and are never `disabled`, so that they keep the focus.
    const turn = (label: string, to: string[] | undefined): TemplateResult =>
      html`<button aria-disabled=${!to} @click=${() => to && this.#list(to)}>${label}</button>`;
    const paging = html`<nav class="paging" aria-label="Pages of conversations">
      <p class="muted">Page ${cursors.length + 1}</p>
      ${turn('Newer', cursors.length ? cursors.slice(0, -1) : undefined)}
      ${turn('Older', page?.next ? [...cursors, page.next] : undefined)}
    </nav>`;
    const rows = page?.conversations.length
      ? html`<ul>${page.conversations.map(row)}</ul>`
      : this.#renderEmpty();
    return html`${fault ? nothing : rows}${cursors.length || page?.next || this.#isPaging ? paging : nothing}`;
  }

  get #isPaging(): boolean {
    return !!this.renderRoot.querySelector('.paging:focus-within');
  }

  #renderEmpty(): TemplateResult {
    if (!this.page) return html`<p class="empty">Loading conversations…</p>`;
    if (this.cursors.length) return html`<p class="empty">There are no older conversations.</p>`;
    if (!Object.values(this.filter).some(Boolean))
      return html`<p class="empty"><strong>No conversations yet</strong> They appear here once a signed-in visitor sends a message.</p>`;
    const clear = (): void => {
      this.filter = {};
      this.#list([]);
      this.#focus('h2');
    };
    return html`<p class="empty"><strong>No conversation matches</strong> <button @click=${clear}>Clear the filters</button></p>`;
  }

  #renderOpened({ row, data, trace }: Opened): unknown {
    if (!data || !trace) return this.fault ? nothing : html`<p class="empty">Loading the conversation…</p>`;
    return html`
      ${this.#view.render({ key: keyOf(row), sessionId: row.session, data, trace }, nothing, { 'User id': row.user })}
      ${trace.runs.length ? nothing : html`<p class="empty">It has no messages.</p>`}
      <p class="source muted">The user id is verified. The visitor’s browser wrote the rest, so it is no proof of what happened.</p>
    `;
  }
}

/** The position of the last run that was rated down, or else reported, or else failed. */
function troubledRun({ runs, reports }: Trace): number {
  const found = [
    runs.findLastIndex(({ rating }) => rating === 'down'),
    runs.findLastIndex(({ id }) => id === reports.at(-1)?.runId),
    runs.findLastIndex(({ status }) => status === 'failed'),
  ];
  return found.find((index) => index >= 0) ?? runs.length - 1;
}
