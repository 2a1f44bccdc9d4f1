import { css, html, nothing } from 'lit';
import { property } from 'lit/decorators.js';
import type { SessionState } from '../../sdk/index.js';
import { baseStyles } from '../controls/base.styles.js';
import { isolate } from '../controls/direction.js';
import { icon } from '../controls/icon.js';
import { showHidden } from '../controls/show-hidden.js';
import { WidgetElement } from '../controls/widget-element.js';
import { isForVisitor, waitsOutside } from '../session/activity.js';
import { activeRun, progressLine } from './progress-line.js';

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
  span { flex: 1; overflow: hidden; white-space: nowrap; text-overflow: ellipsis; }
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

    const look = asks ? 'asks' : waitsOutside(run, state.pending) ? 'outside' : 'busy';
    const marks = { asks: 'pause', outside: 'clock', busy: 'spinner' } as const;
    return html`<button part="progress" class=${look} title=${strings.showProgress} @click=${() => this.reveal?.(run.id)}>
      ${icon(marks[look])}<span>${isolate(showHidden(progressLine(state, strings) ?? ''))}</span>${icon('chevron')}
    </button>`;
  }
}
