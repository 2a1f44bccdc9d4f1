import { css, html, nothing } from 'lit';
import { property } from 'lit/decorators.js';
import type { RunState, SessionState, StepState } from '../../sdk/index.js';
import { baseStyles } from '../controls/base.styles.js';
import { isolate } from '../controls/direction.js';
import { icon } from '../controls/icon.js';
import { showHidden } from '../controls/show-hidden.js';
import { WidgetElement } from '../controls/widget-element.js';
import { type Strings, wordTitle } from '../locales/english.js';
import { isForVisitor, waitsForSite, waitsOutside } from '../session/activity.js';
import { callsOf, countWanted, innerCalls, listsCalls, numberedSteps, type Work } from './plan-steps.js';

const styles = css`
  button {
    --_tone: var(--_accent-text);
    display: flex; align-items: center; gap: 8px; width: 100%; min-height: 32px; margin-block: 4px 6px; padding: 0 10px;
    font-size: 0.9em; text-align: start; font-variant-numeric: tabular-nums; outline-offset: -2px;
    background: var(--_surface); border: 1px solid transparent; border-radius: calc(var(--_radius) * 0.55);
  }
  button:hover { border-color: var(--_line); }
  .asks { font-weight: 600; background: color-mix(in srgb, var(--_tone) 10%, var(--_background)); }
  .outside { --_tone: var(--_muted); }
  svg { width: 14px; height: 14px; color: var(--_tone); }
  span { flex: 1; min-width: 0; }
  /* It is cut in its own direction, so that a long line loses its end and not its start. */
  bdi { display: block; width: fit-content; max-width: 100%; overflow: hidden; white-space: nowrap; text-overflow: ellipsis; }
  .icon-chevron { rotate: 180deg; color: var(--_muted); }
`;

/** The line that stays in view while a run has work to show. A run that only answers needs none. */
export class ProgressElement extends WidgetElement {
  static override styles = [baseStyles, styles];

  @property({ attribute: false }) state?: SessionState;
  /** Brings a run's card or plan into view. */
  @property({ attribute: false }) reveal?: (runId: string) => void;

  /** Once the line is there for a run it stays, so that the transcript does not change height in between. */
  #shownFor?: string;

  protected override render() {
    const { state, strings } = this;
    const run = activeRun(state);
    if (!state || !run) return nothing;
    const asks = state.pending.some((item) => item.runId === run.id && isForVisitor(item));
    const hasWork = run.parts.some(({ kind }) => kind === 'plan' || kind === 'call');
    if (asks || hasWork || state.streaming?.plan) this.#shownFor = run.id;
    if (this.#shownFor !== run.id) return nothing;

    const look = waitsForSite(state)
      ? 'outside'
      : asks
        ? 'asks'
        : waitsOutside(run, state.pending)
          ? 'outside'
          : 'busy';
    const marks = { asks: 'pause', outside: 'clock', busy: 'spinner' } as const;
    return html`<button part="progress" class=${look} title=${strings.showProgress} @click=${() => this.reveal?.(run.id)}>
      ${icon(marks[look])}<span>${isolate(showHidden(progressLine(state, strings) ?? ''))}</span>${icon('chevron')}
    </button>`;
  }
}

/** The run that the progress line is about: one that needs the visitor, or else the one that is under way. */
function activeRun(state?: SessionState): RunState | undefined {
  if (!state) return undefined;
  const { runs, pending } = state;
  const asking = pending.find(isForVisitor)?.runId;
  const waiting = runs.filter(({ status }) => status === 'waiting');
  return (
    runs.find(({ id }) => id === asking) ??
    runs.find(({ status }) => status === 'running') ??
    waiting.find((run) => !waitsOutside(run, pending)) ??
    waiting.at(-1)
  );
}

/** What is happening now, in one short line. Nothing while no run is under way. */
export function progressLine(state: SessionState | undefined, strings: Strings): string | undefined {
  const run = activeRun(state);
  if (!state || !run) return undefined;
  const { activity } = strings;
  if (waitsForSite(state)) return activity.offline;
  const steps = numberedSteps(run.parts.findLast((part) => part.kind === 'plan')?.plan);
  const within = (chosen: readonly StepState[], words: string) =>
    chosen.length
      ? activity.step(
          chosen.map((step) => steps.indexOf(step) + 1),
          steps.length,
          words,
        )
      : words;
  const own = state.pending.filter(({ runId }) => runId === run.id);
  const wait = own.find(isForVisitor) ?? (waitsOutside(run, own) ? own[0] : undefined);
  if (wait) {
    const first = steps.filter(({ status }) => status === 'waiting').slice(0, 1);
    return within(wait.kind === 'plan-review' ? [] : first, activity.waiting[wait.kind]);
  }
  if (run.retry) return run.retry.at === undefined ? activity.offline : activity.retrying;

  const running = steps.filter(({ status }) => status === 'running');
  const calls = run.parts.flatMap((part) =>
    part.kind === 'call' && part.call.status === 'running' ? part.call : [],
  );
  const titles = [...new Set([...running, ...calls].map((work) => describe(work, strings)))];
  if (titles.length) return within(running, activity.together(titles));

  const streaming = state.streaming?.runId === run.id ? state.streaming : undefined;
  if (streaming?.plan) return steps.length ? activity.revising : activity.planning;
  if (run.checking) return activity.checking;
  if (streaming?.text) return activity.answering;
  // Between two steps the line names the next, so that it does not flicker. Steps that were passed over do not count.
  const reached = steps.findLastIndex(({ startedAt }) => startedAt !== undefined);
  const next = steps.find(({ status }, index) => status === 'pending' && index >= reached);
  if (next) return within([next], describe(next, strings));
  return run.parts.some(({ kind }) => kind === 'plan' || kind === 'call')
    ? activity.reviewing
    : strings.working;
}

/** A step's title with how far its loop has come or, for a child thread, with what that is calling. */
function describe(work: Work, strings: Strings): string {
  const title = wordTitle(work.title, strings);
  const calls = callsOf(work);
  if (listsCalls(work) && calls.length) {
    const done = calls.filter(({ status }) => status === 'succeeded').length;
    return strings.activity.items(title, done, countWanted(calls));
  }
  if (calls[0]?.progress) return strings.activity.nested(title, calls[0].progress);
  const inner = calls.flatMap(innerCalls).find(({ status }) => status === 'running');
  return inner ? strings.activity.nested(title, describe(inner, strings)) : title;
}
