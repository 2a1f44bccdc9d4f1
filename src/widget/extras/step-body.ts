import { css, html, nothing } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import type { CallState, Fault } from '../../sdk/index.js';
import { renderParts } from '../components/parts.js';
import { partsStyles } from '../components/parts.styles.js';
import type { StepElement } from '../components/step.js';
import { callOf, callsOf, isBusyInside } from '../controllers/plan-steps.js';
import { addStyles } from '../lazy.js';
import { allStrings } from '../locales/all-english.js';
import { listValues } from './list-values.js';
import { renderInput, renderOutput } from './step-details.js';
import { explain } from './step-faults.js';

const styles = css`
  .fault, .details { padding: 0 12px 10px; padding-inline-start: 38px; font-size: 0.94em; }
  .fault { margin-top: -4px; color: var(--_muted); }
  .fault.failed { color: var(--_danger); }
  .fault.unknown, .fault.succeeded { color: var(--_warning); }
  .fault bdi { color: var(--_muted); }
  .details { padding-top: 4px; display: grid; grid-template-columns: minmax(0, 1fr); gap: 10px; }
  .inner {
    display: grid; grid-template-columns: minmax(0, 1fr); gap: 6px; margin-bottom: 4px; margin-inline-start: 19px;
    padding-inline-start: 5px; border-inline-start: 2px solid var(--_line);
  }
  .joins-below > .inner { border-color: transparent; }
  .inner > .group { padding: 0; border: 0; font-size: 1em; }
  .inner > :not(.group, agent-chat-plan) { padding-inline: 12px; }
  pre {
    max-height: 16em; margin: 4px 0 0; padding: 8px 10px; overflow: auto; white-space: pre-wrap;
    font: 0.95em/1.5 ui-monospace, Menlo, Consolas, monospace; color: var(--_text);
    background: var(--_surface); border-radius: calc(var(--_radius) * 0.5);
  }
  .label { margin-bottom: 2px; font-size: 0.92em; font-weight: 600; }
`;

/** What stands under a step's row: its fault, the work inside it and, once it is opened, its input and result. */
export function renderStepBody(host: StepElement, title: string, fault?: Fault): unknown {
  addStyles(host, partsStyles);
  addStyles(host, styles);
  const { work, steps, expanded } = host;
  const strings = allStrings(host.strings);
  const call = callOf(work);
  const why = fault && explain(fault, work.status, steps, strings);
  return [
    why
      ? html`<p class="fault ${work.status}">${why.words} ${why.detail ? html`<bdi>${why.detail}</bdi>` : nothing}</p>`
      : nothing,
    expanded ? renderInput(work, call, steps, strings) : nothing,
    renderInner(host, title),
    expanded ? renderOutput(work, call, strings) : nothing,
  ];
}

/** What a child run, a workflow or a sub-agent does shows under it while it works, without being asked for. */
function renderInner(host: StepElement, title: string): unknown {
  const { work, scene, steps } = host;
  const strings = allStrings(host.strings);
  const isShown = (call: CallState) => host.expanded || host.keepsInner || isBusyInside(call);
  const keep = () => {
    host.keepsInner = true;
  };
  const nest = (content: unknown) =>
    html`<div class="inner" role="group" aria-label=${strings.doneBy(title)} @focusin=${keep} @click=${keep}>${content}</div>`;
  const call = callOf(work);
  if (call) return call.parts?.length && isShown(call) ? nest(renderParts(host, call.parts, scene)) : nothing;

  const all = callsOf(work);
  const items = all.filter(isShown);
  const row = (item: CallState) =>
    html`<agent-chat-step role="listitem" .work=${item} .steps=${steps} .scene=${scene} .label=${summaryOf(item) || strings.itemNumber(all.indexOf(item) + 1)}></agent-chat-step>`;
  return items.length
    ? nest(html`<div class="group" role="list">${repeat(items, ({ id }) => id, row)}</div>`)
    : nothing;
}

/** The items of a `forEach` share a title, so they are told apart by their arguments. */
function summaryOf({ tool, args }: CallState): string {
  return listValues(tool ? args : Object(args).item, 80);
}
