import { html, LitElement, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { messageOf } from '../../../sdk/base/errors.js';
import { maxImportCharacters } from '../../../sdk/format/import-records.js';
import type { SessionExport } from '../../../sdk/index.js';
import { probeStyles, renderProbe } from '../../../widget/element/readable-colours.js';
import { traceInSlices } from '../trace/trace-session.js';
import { conversationStyles, frameStyles, waterfallStyles } from './agent-inspector.styles.js';
import { renderPlanChecks } from './details.js';
import { clip, clock } from './format.js';
import { type Entry, type InspectorSource, LiveSessions } from './live-sessions.js';
import { gapsIn, renderDownloads, SessionView } from './session-view.js';

/**
 * An agent's conversations, with a waterfall of each run, live or imported. It only reads: it never starts, resumes or changes a run.
 *
 * @tag agent-inspector
 *
 * @cssprop --agent-inspector-height - The height of the waterfall.
 * @cssprop --agent-chat-accent - The brand colour.
 * @cssprop --agent-chat-background - The background.
 * @cssprop --agent-chat-text - The text colour.
 * @cssprop --agent-chat-success - The colour of what succeeded.
 * @cssprop --agent-chat-warning - The colour of cautions.
 * @cssprop --agent-chat-danger - The colour of errors.
 * @cssprop --agent-chat-font - The font family.
 * @cssprop --agent-chat-radius - The corner radius.
 */
export class AgentInspector extends LitElement {
  static override styles = [frameStyles, conversationStyles, waterfallStyles, probeStyles];

  /** A session, an agent or an `<agent-chat>` to follow. */
  @property({ attribute: false }) source?: InspectorSource;
  /** The id of an `<agent-chat>` to follow. */
  @property() for?: string;
  /** Exported sessions to show, as data or text. */
  @property({ attribute: false }) sessions: readonly (SessionExport | string)[] = [];
  /** `light` or `dark`. Default: the system's. */
  @property({ reflect: true }) theme?: 'light' | 'dark';

  @state() private files: Entry[] = [];
  @state() private fileProblems: string[] = [];
  @state() private given: { entries: Entry[]; problems: string[] } = { entries: [], problems: [] };
  @state() private chosen?: string;
  @state() private isDragging = false;

  readonly #live = new LiveSessions(this, () => this.source ?? this.#named());
  readonly #view = new SessionView(this, ({ key }) => {
    this.chosen = key;
  });
  #readingGiven?: AbortController;
  #filesOpened = 0;

  protected override willUpdate(changed: PropertyValues<this>) {
    if (changed.has('source') || changed.has('for')) this.#live.refresh();
    if (changed.has('sessions')) this.#readGiven();
  }

  async #readGiven(): Promise<void> {
    this.#readingGiven?.abort();
    this.#readingGiven = new AbortController();
    const { signal } = this.#readingGiven;
    const given: typeof this.given = { entries: [], problems: [] };
    for (const [index, data] of [this.sessions ?? []].flat().entries()) {
      try {
        given.entries.push({ key: `given ${index}`, data, trace: await traceInSlices(data, signal) });
      } catch (error) {
        given.problems.push(`sessions[${index}]: ${messageOf(error)}`);
      }
      if (signal.aborted) return;
    }
    this.given = given;
  }

  protected override render() {
    const entries = [...this.#live.entries, ...this.given.entries, ...this.files];
    const entry =
      entries.find(({ key }) => key === this.chosen) ??
      entries.find(({ trace }) => trace.runs.length) ??
      entries[0];
    const problems = [
      ...this.#live.problems,
      ...this.given.problems,
      ...this.fileProblems,
      ...gapsIn(entry?.trace),
    ];
    const empty = html`<p class="empty"><strong>No runs yet</strong> Send the agent a message, or drop exported sessions here.</p>`;
    return html`
      <section class="root ${this.isDragging ? 'dragging' : ''}" aria-labelledby="title" lang="en" dir="ltr"
        @dragover=${this.#onDrag} @dragleave=${this.#onDrag} @drop=${this.#onDrag}>
        <div class="toolbar">
          <h2 id="title">Trace inspector</h2>
          <button @click=${() => this.#find('[type=file]').click()}>Open files</button>
          <input type="file" accept=".json,application/json" multiple hidden @change=${this.#onPick} />
          ${entry ? renderDownloads(entry, this) : nothing}
        </div>
        <div role="alert">${problems.map((problem) => html`<p class="problem">${clip(problem, 500)}</p>`)}</div>
        ${entry ? this.#view.render(entry, this.#renderPicker(entries, entry)) : nothing}
        ${entry?.trace.runs.length ? nothing : empty}
        ${entry ? renderPlanChecks(entries.map(({ trace }) => trace)) : nothing}
      </section>${renderProbe()}
    `;
  }

  #renderPicker(entries: Entry[], entry: Entry): TemplateResult {
    const pick = ({ target }: Event): void => {
      this.chosen = (target as HTMLSelectElement).value;
    };
    const option = ({ key, trace, isLive, fileName }: Entry, index: number): TemplateResult =>
      html`<option value=${key} .selected=${key === entry.key}>
        ${index + 1}. ${trace.updatedAt ? `${clock(trace.updatedAt)} · ` : ''}${trace.title.slice(0, 80) || 'Untitled'} (${isLive ? 'live' : (fileName ?? 'imported')})
      </option>`;
    return html`<label for="session">Session</label><select id="session" @change=${pick}>${entries.map(option)}</select>`;
  }

  #named(): InspectorSource | undefined {
    if (!this.for || !this.isConnected) return undefined;
    const found = (this.getRootNode() as Document | ShadowRoot).getElementById(this.for);
    if (!found) throw new Error(`No element has the id "${this.for}".`);
    return found as unknown as InspectorSource;
  }

  #find(selector: string): HTMLInputElement {
    return this.renderRoot.querySelector(selector) as HTMLInputElement;
  }

  readonly #onPick = (): void => {
    const input = this.#find('[type=file]');
    this.#open([...(input.files ?? [])]);
    input.value = '';
  };

  readonly #onDrag = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    this.isDragging = event.type === 'dragover';
    if (event.type === 'drop') this.#open([...event.dataTransfer.files]);
  };

  /** A bad file is reported, and the others still open. */
  async #open(files: File[]): Promise<void> {
    this.fileProblems = [];
    for (const file of files) {
      try {
        const data = await readExportFile(file);
        const entry = this.files.find((known) => known.data === data) ?? {
          key: `file ${++this.#filesOpened}`,
          fileName: file.name,
          data,
          trace: await traceInSlices(data),
        };
        this.files = [...new Set([...this.files, entry])];
        this.chosen = entry.key;
      } catch (error) {
        this.fileProblems = [...this.fileProblems, `${file.name}: ${messageOf(error)}`];
      }
    }
  }
}

/** A file's text. An export is Unicode, so one that seems to be anything else is damaged. */
async function readExportFile(file: File): Promise<string> {
  if (file.size > maxImportCharacters)
    throw new Error(`This cannot be imported: it is over ${maxImportCharacters / 1e6} MB.`);
  const { decodeText } = await import('../../../shared/decode-text.js');
  const decoded = decodeText(new Uint8Array(await file.arrayBuffer()));
  if (decoded && !decoded.legacyEncoding) return decoded.text;
  throw new Error('This cannot be imported: it is not UTF-8 text, or it is cut short.');
}
