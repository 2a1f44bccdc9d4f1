import { html, type LitElement, nothing, type ReactiveController, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { live } from 'lit/directives/live.js';
import { toOtlp } from '../otlp/to-otlp.js';
import type { Span, Trace } from '../trace/span.js';
import { renderConversation, renderPageContext, renderReports } from './conversation.js';
import { renderDetails, renderFacts, renderFigures } from './details.js';
import { clock, cost, count, counted, latency, statusName } from './format.js';
import type { Entry } from './live-sessions.js';
import { Waterfall } from './waterfall.js';

/** After this long with no record, an unfinished run may have lost its page, and its bars stop growing. */
const silenceMs = 600_000;
/** The runs that the picker offers on either side of the chosen one. */
const nearbyRuns = 250;

/** One session: its conversation and feedback, and the page context and steps of the chosen run. */
export class SessionView implements ReactiveController {
  readonly #waterfall: Waterfall;
  /** With no `index`, it follows whichever run is the latest. */
  #chosen: { key?: string; index?: number } = {};
  #entry?: Entry;
  #shown = '';
  #scrolledTo = '';

  constructor(
    private readonly host: LitElement,
    private readonly onChoose?: (entry: Entry) => void,
  ) {
    this.#waterfall = new Waterfall(host);
    host.addController(this);
  }

  choose(entry: Entry, index: number): void {
    const isEarlier = index >= 0 && index < entry.trace.runs.length - 1;
    this.#chosen = { key: entry.key, index: isEarlier ? index : undefined };
    this.onChoose?.(entry);
    this.host.requestUpdate();
  }

  readonly #choose = (index: number): void => this.choose(this.#entry as Entry, index);

  /** Brings a newly chosen run into view within the conversation, and leaves the page where it is. */
  hostUpdated(): void {
    const turn = this.host.renderRoot.querySelector<HTMLElement>('.turn[aria-current=true]');
    const pane = turn?.closest('.conversation');
    const isNew = this.#scrolledTo !== this.#shown;
    this.#scrolledTo = turn ? this.#shown : '';
    if (turn && pane && isNew && !turn.matches(':focus-within')) pane.scrollTop = turn.offsetTop;
  }

  /** `picker` goes before the picker of runs, and `facts` before the ids. */
  render(entry: Entry, picker: unknown = nothing, facts: Record<string, string> = {}): TemplateResult {
    const { key, trace, sessionId } = entry;
    const { runs } = trace;
    const chosen = key === this.#chosen.key ? this.#chosen.index : undefined;
    const index = Math.min(chosen ?? Infinity, runs.length - 1);
    const run = runs[index];
    this.#entry = entry;
    this.#shown = `${key} ${index}`;
    return html`
      <div class="pickers">${picker}${run ? guard([runs, index], () => this.#renderPicker(runs, index)) : nothing}</div>
      <div class="about">
        ${renderFacts({ ...facts, 'Session id': sessionId, 'Run id': run?.id })}
        ${guard([trace], () => renderReports(trace))}
      </div>
      ${run ? this.#renderRun(entry, run, index) : nothing}
    `;
  }

  #renderPicker(runs: Span[], chosen: number): TemplateResult {
    const from = Math.max(0, chosen - nearbyRuns);
    const pick = ({ target }: Event): void => this.#choose(Number((target as HTMLSelectElement).value));
    const option = (run: Span, offset: number): TemplateResult =>
      html`<option value=${from + offset} .selected=${live(from + offset === chosen)}>
        ${from + offset + 1}. ${run.title.slice(0, 80)} (${run.replaced ? 'replaced' : statusName(run).toLowerCase()}, ${clock(run.startedAt)})
      </option>`;
    return html`<label for="run">Run</label>
      <select id="run" @change=${pick}>${runs.slice(from, chosen + nearbyRuns).map(option)}</select>`;
  }

  #renderRun({ trace, isLive }: Entry, run: Span, index: number): TemplateResult {
    const isRecent = run.status === 'waiting' || Date.now() - trace.updatedAt < silenceMs;
    const isTicking = isLive && run.endedAt === undefined && isRecent;
    const now = Math.max(trace.updatedAt, isTicking ? Date.now() : 0);
    this.#waterfall.show(run, now);
    const { usage } = run;
    return html`
      <div class="panes upper">
        ${renderConversation(trace.runs, index, this.#choose)}
        <section class="details" aria-label="Page context" tabindex="0">${guard([run], () => renderPageContext(run))}</section>
      </div>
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
}

/** A warning, if some of the session is missing from its trace. */
export function gapsIn(trace: Trace | undefined): string[] {
  if (!trace?.damagedRecords) return [];
  return [
    `${counted(trace.damagedRecords, 'record')} of this session could not be read, so the trace has gaps.`,
  ];
}

/** With no `trace`, only the records can be downloaded. */
export function renderDownloads(
  { data, trace, sessionId }: Pick<Entry, 'data' | 'sessionId'> & { trace?: Trace },
  { renderRoot }: LitElement,
): TemplateResult {
  const name = (sessionId ?? trace?.runs[0]?.id ?? 'empty').replace(/[^\w-]/g, '').slice(0, 40);
  const session = html`<button @click=${() => download(`session-${name}.json`, data)}>Download session</button>`;
  if (!trace) return session;
  const otlp = () => toOtlp(trace, { sessionId, content: !!renderRoot.querySelector('#content:checked') });
  return html`
    ${session}
    <button @click=${() => download(`trace-${name}.otlp.json`, otlp())}>Download OTLP</button>
    <label class="option"><input id="content" type="checkbox" /> Content in OTLP</label>
  `;
}

function download(name: string, data: object | string): void {
  const text = typeof data === 'string' ? data : JSON.stringify(data);
  const href = URL.createObjectURL(new Blob([text], { type: 'application/json' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
