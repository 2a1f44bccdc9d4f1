import { html, LitElement, nothing, type PropertyValues, type TemplateResult } from 'lit';
import { property, state } from 'lit/decorators.js';
import { messageOf } from '../../../sdk/base/errors.js';
import { maxImportCharacters } from '../../../sdk/format/import-records.js';
import type { SessionExport } from '../../../sdk/index.js';
import { probeStyles, renderProbe } from '../../../widget/element/readable-colours.js';
import { toOtlp } from '../otlp/to-otlp.js';
import type { Span } from '../trace/span.js';
import { traceSession } from '../trace/trace-session.js';
import { frameStyles, waterfallStyles } from './agent-inspector.styles.js';
import { renderDetails, renderFigures, renderPlanChecks } from './details.js';
import { clock, cost, count, counted, latency, statusName } from './format.js';
import { type Entry, type InspectorSource, LiveSessions } from './live-sessions.js';
import { Waterfall } from './waterfall.js';

/** After this long with no record, an unfinished run may have lost its page, and its bars stop growing. */
const silenceMs = 600_000;

/**
 * A waterfall of an agent's runs, live or imported. It only reads: it never starts, resumes or changes a run.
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
  static override styles = [frameStyles, waterfallStyles, probeStyles];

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
  @state() private chosen: { session?: string; run?: string } = {};
  @state() private isDragging = false;

  readonly #live = new LiveSessions(this, () => this.source ?? this.#named());
  readonly #waterfall = new Waterfall(this);
  #given: { entries: Entry[]; problems: string[] } = { entries: [], problems: [] };
  #filesOpened = 0;

  protected override willUpdate(changed: PropertyValues<this>) {
    if (changed.has('source') || changed.has('for')) this.#live.refresh();
    if (!changed.has('sessions')) return;
    this.#given = { entries: [], problems: [] };
    for (const [index, data] of [this.sessions ?? []].flat().entries()) {
      try {
        this.#given.entries.push({ key: `given ${index}`, data, trace: traceSession(data) });
      } catch (error) {
        this.#given.problems.push(`sessions[${index}]: ${messageOf(error)}`);
      }
    }
  }

  protected override render() {
    const entries = [...this.#live.entries, ...this.#given.entries, ...this.files];
    const entry =
      entries.find(({ key }) => key === this.chosen.session) ??
      entries.find(({ trace }) => trace.runs.length) ??
      entries[0];
    const runs = entry?.trace.runs ?? [];
    const run = runs.find(({ id }) => id === this.chosen.run) ?? runs.at(-1);
    const damaged = entry?.trace.damagedRecords;
    const problems = [...this.#live.problems, ...this.#given.problems, ...this.fileProblems];
    if (damaged)
      problems.push(
        `${counted(damaged, 'record')} of this session could not be read, so the trace has gaps.`,
      );
    return html`
      <section class="root ${this.isDragging ? 'dragging' : ''}" aria-labelledby="title" lang="en" dir="ltr"
        @dragover=${this.#onDrag} @dragleave=${this.#onDrag} @drop=${this.#onDrag}>
        <div class="toolbar">
          <h2 id="title">Trace inspector</h2>
          <button @click=${() => this.#find('[type=file]').click()}>Open files</button>
          <input type="file" accept=".json,application/json" multiple hidden @change=${this.#onPick} />
          ${entry ? this.#renderDownloads(entry) : nothing}
        </div>
        <div role="alert">${problems.map((problem) => html`<p class="problem">${problem}</p>`)}</div>
        ${entry ? this.#renderPickers(entries, entry, run) : nothing}
        ${entry && run ? this.#renderRun(entry, run) : html`<p class="empty"><strong>No runs yet</strong> Send the agent a message, or drop exported sessions here.</p>`}
        ${entry ? renderPlanChecks(entries.map(({ trace }) => trace)) : nothing}
      </section>${renderProbe()}
    `;
  }

  #renderDownloads({ data, trace, sessionId }: Entry): TemplateResult {
    const name = (sessionId ?? trace.runs[0]?.id ?? 'empty').replace(/[^\w-]/g, '').slice(0, 40);
    const otlp = () => toOtlp(trace, { sessionId, content: this.#find('.option input').checked });
    return html`
      <button @click=${() => download(`session-${name}.json`, data)}>Download session</button>
      <button @click=${() => download(`trace-${name}.otlp.json`, otlp())}>Download OTLP</button>
      <label class="option"><input type="checkbox" /> Content in OTLP</label>
    `;
  }

  #renderPickers(entries: Entry[], entry: Entry, shown: Span | undefined): TemplateResult {
    const { runs } = entry.trace;
    const pickSession = ({ target }: Event): void => {
      this.chosen = { session: (target as HTMLSelectElement).value };
    };
    // Choosing the latest run goes back to following whichever is the latest.
    const pickRun = ({ target }: Event): void => {
      const { value } = target as HTMLSelectElement;
      this.chosen = { session: entry.key, run: value === runs.at(-1)?.id ? undefined : value };
    };
    const sessionOption = ({ key, trace, sessionId, fileName }: Entry, index: number): TemplateResult =>
      html`<option value=${key} .selected=${key === entry.key}>
        ${index + 1}. ${trace.updatedAt ? `${clock(trace.updatedAt)} · ` : ''}${trace.title.slice(0, 80) || 'Untitled'} (${sessionId ? 'live' : (fileName ?? 'imported')})
      </option>`;
    const runOption = (run: Span, index: number): TemplateResult =>
      html`<option value=${run.id} .selected=${run.id === shown?.id}>
        ${index + 1}. ${run.title.slice(0, 80)} (${run.replaced ? 'replaced' : statusName(run).toLowerCase()}, ${clock(run.startedAt)})
      </option>`;
    return html`<div class="pickers">
      <label for="session">Session</label>
      <select id="session" @change=${pickSession}>${entries.map(sessionOption)}</select>
      ${shown ? html`<label for="run">Run</label><select id="run" @change=${pickRun}>${runs.map(runOption)}</select>` : nothing}
    </div>`;
  }

  #renderRun({ trace, sessionId }: Entry, run: Span): TemplateResult {
    const isRecent = run.status === 'waiting' || Date.now() - trace.updatedAt < silenceMs;
    const isTicking = sessionId && run.endedAt === undefined && isRecent;
    const now = Math.max(trace.updatedAt, isTicking ? Date.now() : 0);
    this.#waterfall.show(run, now);
    const { usage } = run;
    return html`
      ${renderFigures({
        Status: statusName(run),
        Latency: latency(run, now),
        'Model calls': count(usage.modelCalls),
        'Tool calls': count(usage.toolCalls),
        Tokens: count(usage.tokens),
        Cost: cost(usage),
      })}
      <div class="panes">
        <div class="waterfall">${this.#waterfall.render()}</div>
        <section class="details" aria-label="Span details" tabindex="0">
          ${renderDetails(this.#waterfall.selected ?? run, now)}
        </section>
      </div>
    `;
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
          trace: traceSession(data),
        };
        this.files = [...new Set([...this.files, entry])];
        this.chosen = { session: entry.key };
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

function download(name: string, data: object | string): void {
  const text = typeof data === 'string' ? data : JSON.stringify(data);
  const href = URL.createObjectURL(new Blob([text], { type: 'application/json' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
