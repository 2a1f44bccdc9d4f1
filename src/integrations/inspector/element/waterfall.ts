import { html, type LitElement, nothing, type TemplateResult } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import { flatten, type Span } from '../trace/span.js';
import { capitalized, duration, label, latency, statusName, toneOf } from './format.js';

export const rowHeight = 30;
/** Rows kept in the page on either side of those in view. */
const margin = 40;

interface Row {
  span: Span;
  parent?: Row;
  level: number;
  position: number;
  siblings: number;
}

/** One run as a tree with bars. Only the rows near the view, and the selected one, are in the page. */
export class Waterfall {
  readonly #folded = new Set<string>();
  #run?: Span;
  #now = 0;
  #scale?: TimeScale;
  #rows: Row[] = [];
  #selectedId?: string;
  #topRow = 0;
  #shortensIdle = false;

  constructor(private readonly host: LitElement) {}

  get selected(): Span | undefined {
    return this.#rows[this.#index]?.span;
  }

  get #index(): number {
    const index = this.#rows.findIndex(({ span }) => span.id === this.#selectedId);
    return Math.max(0, index);
  }

  get #tree(): HTMLElement | null {
    return this.host.renderRoot.querySelector('.tree');
  }

  show(run: Span, now: number): void {
    if (run === this.#run && now === this.#now) return;
    if (run.id !== this.#run?.id) {
      this.#folded.clear();
      this.#topRow = 0;
      this.#tree?.scrollTo(0, 0);
    }
    this.#run = run;
    this.#now = now;
    this.#scale = timeScale(run, now, this.#shortensIdle);
    this.#listRows();
  }

  render(): TemplateResult {
    const { ticks, cuts, place, hasIdleTime } = this.#scale as TimeScale;
    const selected = this.#index;
    const inView = Math.ceil((this.#tree?.clientHeight ?? 0) / rowHeight);
    const shown = [...this.#rows.keys()].filter(
      (index) =>
        index === selected || (index >= this.#topRow - margin && index <= this.#topRow + inView + margin),
    );
    // Styles are set as properties, which a strict CSP allows.
    return html`
      <div class="axis" aria-hidden="true">
        <span class="name">Span</span>
        <span class="track">
          ${ticks.map((tick) => html`<span class="tick" .style=${`left:${tick.place * 100}%`}>${duration(tick.ms)}</span>`)}
        </span>
        <span class="time">Latency</span>
      </div>
      <div class="tree" role="tree" tabindex="0" aria-label="Spans" aria-activedescendant="row-${selected}"
        @keydown=${this.#onKey} @scroll=${this.#onScroll}>
        <div class="rows" .style=${`height:${this.#rows.length * rowHeight}px`}>
          <div class="guides" aria-hidden="true">
            <span class="track">
              ${ticks.map((tick) => html`<i class="tick" .style=${`left:${tick.place * 100}%`}></i>`)}
              ${cuts.map(({ from, to }) => html`<i class="cut" .style=${stretch(place(from), place(to))}></i>`)}
            </span>
          </div>
          ${repeat(
            shown,
            (index) => index,
            (index) => this.#renderRow(index, index === selected),
          )}
        </div>
      </div>
      ${hasIdleTime ? this.#renderLegend() : nothing}
    `;
  }

  #renderLegend(): TemplateResult {
    const toggle = (): void => {
      this.#shortensIdle = !this.#shortensIdle;
      this.#scale = timeScale(this.#run as Span, this.#now, this.#shortensIdle);
      this.host.requestUpdate();
    };
    return html`<p class="legend">
      <label><input type="checkbox" .checked=${this.#shortensIdle} @change=${toggle} /> Shorten idle time</label>
      ${this.#shortensIdle ? html`<i class="cut"></i>Not to scale: no model or tool was at work` : nothing}
    </p>`;
  }

  #renderRow(index: number, isSelected: boolean): TemplateResult {
    const row = this.#rows[index] as Row;
    const { span } = row;
    const { place } = this.#scale as TimeScale;
    const time = latency(span, this.#now);
    const attempt = Number(span.attempt) > 1 ? `attempt ${span.attempt}` : '';
    const marks = [attempt, span.background && 'background', span.replaced && 'replaced'];
    const words = [label(span), ...marks, statusName(span), time];
    const fold = (event: Event): void => {
      event.stopPropagation();
      this.#fold(row, !this.#folded.has(span.id));
    };
    return html`
      <div id="row-${index}" class="row ${span.kind} ${toneOf(span)}" role="treeitem"
        .style=${`top:${index * rowHeight}px;--level:${Math.min(row.level, 10) - 1}`}
        aria-label="${capitalized(span.kind)}: ${words.filter(Boolean).join(', ')}"
        aria-level=${row.level} aria-posinset=${row.position} aria-setsize=${row.siblings} aria-selected=${isSelected}
        aria-expanded=${span.children.length ? !this.#folded.has(span.id) : nothing}
        @click=${() => this.#select(row)}>
        <span class="name">
          ${span.children.length ? html`<span class="fold" @click=${fold}></span>` : html`<span class="leaf"></span>`}
          <span class="kind">${capitalized(span.kind)}</span>
          <bdi class="label" title=${label(span)}>${label(span)}</bdi>
          ${attempt ? html`<span class="badge">#${span.attempt}</span>` : nothing}
          ${span.background ? html`<span class="badge">Background</span>` : nothing}
          ${span.replaced ? html`<span class="badge">Replaced</span>` : nothing}
          ${toneOf(span) === 'succeeded' ? nothing : html`<span class="badge status">${statusName(span)}</span>`}
        </span>
        <span class="track">
          ${span.status === 'pending' ? nothing : html`<i class="bar" .style=${stretch(place(span.startedAt), place(span.endedAt ?? this.#now))}></i>`}
        </span>
        <span class="time">${time}</span>
      </div>
    `;
  }

  #listRows(): void {
    this.#rows = [];
    const add = (spans: Span[], level = 1, parent?: Row): void => {
      for (const [index, span] of spans.entries()) {
        const row = { span, parent, level, position: index + 1, siblings: spans.length };
        this.#rows.push(row);
        if (!this.#folded.has(span.id)) add(span.children, level + 1, row);
      }
    };
    add([this.#run as Span]);
  }

  #fold(row: Row, isFolded: boolean): void {
    if (isFolded) this.#folded.add(row.span.id);
    else this.#folded.delete(row.span.id);
    this.#listRows();
    this.#select(row);
  }

  #select(row: Row | undefined): void {
    const tree = this.#tree;
    if (!row || !tree) return;
    this.#selectedId = row.span.id;
    const top = this.#index * rowHeight;
    tree.scrollTop = Math.min(top, Math.max(tree.scrollTop, top + rowHeight - tree.clientHeight));
    this.host.requestUpdate();
  }

  readonly #onScroll = (): void => {
    this.#topRow = Math.floor((this.#tree?.scrollTop ?? 0) / rowHeight);
    this.host.requestUpdate();
  };

  readonly #onKey = (event: KeyboardEvent): void => {
    const index = this.#index;
    const row = this.#rows[index] as Row;
    const isOpen = row.span.children.length > 0 && !this.#folded.has(row.span.id);
    const page = Math.floor((this.#tree?.clientHeight ?? 0) / rowHeight);
    const go = (to: number): void =>
      this.#select(this.#rows[Math.max(0, Math.min(this.#rows.length - 1, to))]);
    const action = {
      ArrowDown: () => go(index + 1),
      ArrowUp: () => go(index - 1),
      PageDown: () => go(index + page),
      PageUp: () => go(index - page),
      Home: () => go(0),
      End: () => go(Infinity),
      ArrowRight: () => (isOpen ? go(index + 1) : this.#fold(row, false)),
      ArrowLeft: () => (isOpen ? this.#fold(row, true) : this.#select(row.parent)),
      Enter: () => this.#fold(row, isOpen),
    }[event.key];
    if (!action || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  };
}

const stretch = (from: number, to: number): string => `left:${from * 100}%;width:${(to - from) * 100}%`;

type TimeScale = ReturnType<typeof timeScale>;

/** A stretch with no model or tool at work can be cut once it is this long, and a fifth of the working time. */
const shortestCutMs = 1000;
const mostCuts = 200;

/** Places a run's moments between 0 and 1. `cuts` are the idle stretches that are drawn short. */
function timeScale(run: Span, now: number, shortensIdle: boolean) {
  const spans = flatten(run);
  const start = run.startedAt;
  const end = spans.reduce((last, span) => Math.max(last, span.endedAt ?? now), start + 1);
  const work = spans
    .filter(({ attempt }) => attempt)
    .map(({ startedAt, endedAt = now }) => ({ from: startedAt, to: endedAt }))
    .sort((a, b) => a.from - b.from);

  const gaps: typeof work = [];
  let reached = start;
  for (const { from, to } of [...work, { from: end, to: end }]) {
    if (from > reached) gaps.push({ from: reached, to: from });
    reached = Math.max(reached, to);
  }
  const lengthOf = (list: typeof gaps): number => list.reduce((sum, { from, to }) => sum + to - from, 0);
  const busy = end - start - lengthOf(gaps);
  const idle = gaps.filter(({ from, to }) => to - from > Math.max(shortestCutMs, busy / 5));
  const cuts = shortensIdle ? idle.slice(0, mostCuts) : [];
  const kept = Math.max(1, end - start - lengthOf(cuts));
  const cutWidth = kept * Math.min(0.12, 0.4 / cuts.length);
  const width = kept + cutWidth * cuts.length;

  const place = (at: number): number => {
    let position = at - start;
    for (const { from, to } of cuts) {
      if (at <= from) break;
      position -= (Math.min(at, to) - from) * (1 - cutWidth / (to - from));
    }
    return Math.min(1, Math.max(0, position / width));
  };

  const step = roundStep(kept / 4);
  const ticks: { place: number; ms: number }[] = [];
  for (const [index, from] of [start, ...cuts.map(({ to }) => to)].entries()) {
    for (let at = from; at <= (cuts[index]?.from ?? end); at += step) {
      const tick = { place: place(at), ms: at - start };
      if (tick.place < 0.88 && tick.place - (ticks.at(-1)?.place ?? -1) >= 0.17) ticks.push(tick);
      // Past 2^53 a step no longer moves the clock.
      if (at + step === at) break;
    }
  }
  return { place, hasIdleTime: idle.length > 0, cuts, ticks };
}

function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, least)));
  const factor = [1, 2, 2.5, 5].find((each) => each * power >= least && Number.isInteger(each * power));
  return power * (factor ?? 10);
}
