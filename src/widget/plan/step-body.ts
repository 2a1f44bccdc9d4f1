import { css, html, nothing } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { repeat } from 'lit/directives/repeat.js';
import type { CallState, Fault, ScriptState, StepState } from '../../sdk/index.js';
import { isDefaultSummary } from '../cards/card-titles.js';
import { logFault } from '../controls/alert.js';
import { icon } from '../controls/icon.js';
import { showHidden } from '../controls/show-hidden.js';
import type { WidgetElement } from '../controls/widget-element.js';
import { addStyles } from '../lazy.js';
import { type AllStrings, allStrings } from '../locales/all-english.js';
import { partsStyles, renderParts } from '../transcript/parts.js';
import { callOf, callsOf, isBusyInside, isStep, type Work } from './plan-steps.js';
import type { StepElement } from './step.js';
import { faultStyles, renderFault } from './step-faults.js';

const styles = css`
  .fault { margin-top: -4px; }
  .details {
    display: grid; grid-template-columns: minmax(0, 1fr); gap: 10px;
    padding: 4px 12px 10px; padding-inline-start: 38px; font-size: 0.94em;
  }
  .details:not(:has(*)) { display: none; }
  .more { justify-self: start; min-height: 28px; font-size: 0.94em; font-weight: 550; color: var(--_accent-text); }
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

/** How many of a loop's calls are listed at first, and how many more at each request. */
const [firstRows, moreRows] = [10, 100];

/** What is shown under a step's row: its fault, the work inside it and, once it is opened, its input and result. */
export function renderStepBody(host: StepElement, title: string, fault?: Fault): unknown {
  addStyles(host, partsStyles);
  addStyles(host, faultStyles);
  addStyles(host, styles);
  const { work, expanded } = host;
  const strings = allStrings(host.strings);
  const call = callOf(work);
  if (fault && /^(tool|internal|workflow)_/.test(fault.code)) logFault(host, fault);
  return [
    fault ? renderFault(fault, work.status, strings) : nothing,
    expanded ? renderInput(work, call, strings) : nothing,
    renderInner(host, title),
    expanded ? renderOutput(work, call, strings) : nothing,
  ];
}

/** The work inside a child thread, a workflow or a loop. While it is under way, it shows even if the row is closed. */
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

  const all = callsOf(work).map((item, index) => ({ item, index }));
  const wanted = all.filter(({ item }) => isShown(item));
  const count = firstRows + host.pages * moreRows;
  // A call that went wrong or is under way is listed however far down it is.
  const notable = new Set(wanted.filter(({ item }) => isNotable(item)).slice(0, count));
  const rows = wanted.filter((entry, position) => position < count || notable.has(entry));
  const row = ({ item, index }: (typeof rows)[number]) =>
    html`<agent-chat-step role="listitem" .work=${item} .steps=${steps} .scene=${scene} .label=${summaryOf(item) || strings.itemNumber(index + 1)}></agent-chat-step>`;
  const showMore = async () => {
    host.pages++;
    // The button is about to move or vanish, so the focus goes to the first new row.
    await host.updateComplete;
    const next = host.renderRoot.querySelectorAll<StepElement>('agent-chat-step')[count];
    await next?.updateComplete;
    next?.renderRoot.querySelector('button')?.focus({ preventScroll: true });
  };
  const rest = wanted.length - rows.length;
  if (!rows.length) return nothing;
  return nest(html`<div class="group" role="list">${repeat(rows, ({ item }) => item.id, row)}</div>
    ${rest ? html`<button class="more show-all" @click=${showMore}>${strings.showMore(rest)}</button>` : nothing}`);
}

const isNotable = (call: CallState) =>
  call.status === 'failed' || call.status === 'unknown' || Boolean(call.warning) || isBusyInside(call);

/** The calls of a loop share a title, so they are told apart by their tool's `describe`, or by their arguments. */
function summaryOf({ tool, title, args, summary = title }: CallState): string {
  if (summary !== title && !isDefaultSummary(title, { summary, args })) return summary;
  const { data, item, instruction, question } = Object(args);
  return listValues(tool ? args : (data ?? item ?? instruction ?? question), 80);
}

/** The texts and numbers among a call's arguments, which tell it from others of its tool. */
function listValues(args: unknown, longest: number): string {
  let list = '';
  for (const value of valuesOf(args)) {
    list += list ? ` · ${value}` : value;
    if (list.length >= longest) break;
  }
  return list.slice(0, longest);
}

function* valuesOf(value: unknown): Generator<string | number> {
  if (typeof value === 'string' || typeof value === 'number') yield value;
  else if (value && typeof value === 'object')
    for (const inner of Object.values(value)) yield* valuesOf(inner);
}

/** An opened row's input, or its planned input. `call` is its one call, if that has begun. */
function renderInput(work: Work, call: CallState | undefined, strings: AllStrings) {
  if (call) return html`<div class="details">${givenFields(call, strings)}</div>`;
  // Each call of a loop shows its own input.
  if (!isStep(work) || work.calls.length) return nothing;
  return html`<div class="details">${plannedFields(work, strings)}</div>`;
}

function givenFields({ tool, args }: CallState, strings: AllStrings) {
  const { instruction, data, question } = tool ? {} : Object(args);
  if (instruction) return [field(strings.instruction, instruction), inputField(strings.input, data)];
  return question ? field(strings.cards.question, question) : inputField(strings.input, args);
}

/** What is known of a step before the script reaches it. */
export function plannedFields(step: StepState, strings: AllStrings, whole = false) {
  const { tool, instruction, args, line, status } = step;
  const isToCome = line !== undefined && status === 'pending';
  return [
    instruction ? field(strings.instruction, instruction, whole) : nothing,
    tool || instruction === undefined ? inputField(strings.plannedInput, args, whole) : nothing,
    isToCome ? html`<p class="muted">${strings.inputToCome}</p>` : nothing,
  ];
}

/** An opened row's result, and its raw JSON in a collapsed section. */
function renderOutput(work: Work, call: CallState | undefined, strings: AllStrings) {
  if (isStep(work) && !call && work.calls.length) return nothing;
  const { tool, args, result, error = work.error } = call ?? work;
  const warning = call?.warning;
  // A fault's message is for the site owner and the model, so only its code is shown.
  const raw = () =>
    showHidden(JSON.stringify({ tool, args, result, error: error?.code, warning: warning?.code }, null, 2));
  const isAnswer = !tool && Object(args).question;
  return html`<div class="details">
    ${result === undefined ? nothing : field(isAnswer ? strings.yourAnswer : strings.result, result)}
    <details class="aside">
      <summary>${strings.rawData}${icon('chevron')}</summary>
      <pre tabindex="0" dir="ltr">${guard([tool, args, result, error, warning], raw)}</pre>
    </details>
  </div>`;
}

function inputField(label: string, value: unknown, whole = false) {
  const isEmpty = value === undefined || (typeof value === 'object' && !Object.keys(value ?? {}).length);
  return isEmpty ? nothing : field(label, value, whole);
}

export function field(label: string, value: unknown, whole = false) {
  return html`<div><p class="label">${label}</p><agent-chat-value ?whole=${whole} .value=${value}></agent-chat-value></div>`;
}

const scriptStyles = css`
  .script { display: grid; grid-template-columns: minmax(0, 1fr); gap: 10px; padding-block: 2px 6px; color: var(--_text); }
  pre {
    max-height: 22em; margin: 0; padding: 8px 0; overflow: auto; tab-size: 2; outline-offset: -2px;
    font: 0.95em/1.5 ui-monospace, Menlo, Consolas, monospace;
    background: var(--_surface); border-radius: calc(var(--_radius) * 0.5);
  }
  code { display: block; width: max-content; min-width: 100%; font: inherit; counter-reset: line; }
  code > * { display: block; padding-right: 10px; color: inherit; }
  code > ::before {
    content: counter(line) / ''; counter-increment: line;
    display: inline-block; width: 3ch; margin-right: 1.5ch; text-align: right; color: var(--_muted);
  }
  mark { background: color-mix(in srgb, var(--_danger) 10%, transparent); box-shadow: inset 2px 0 var(--_danger); }
  .aside .label { margin-bottom: 2px; padding: 0; border: 0; font-weight: 600; }
`;

// A script's fault gets a row of its own, so that it does not read as the fault of the step above.
const endingStyles = css`
  .ending { display: flex; gap: 10px; padding: 6px 12px 8px; line-height: 20px; color: var(--_muted); }
  .ending.failed { color: var(--_danger); }
  .ending svg { margin-top: 2px; }
  .ending .fault { min-width: 0; padding: 0; }
`;

/** A script's code, with the line at fault marked, and what it returned. */
export function renderScript(
  host: WidgetElement,
  { source = '', result, error }: ScriptState,
  label: string,
) {
  addStyles(host, scriptStyles);
  const lines = showHidden(source)
    .split(/(?<=\n)/)
    .map((line, index) =>
      index + 1 === error?.fields?.line ? html`<mark>${line}</mark>` : html`<span>${line}</span>`,
    );
  return html`<div class="script">
    <pre part="script" role="group" aria-label=${label} tabindex="0" dir="ltr" translate="no"><code>${lines}</code></pre>
    ${result === undefined ? nothing : field(allStrings(host.strings).result, result)}
  </div>`;
}

/** Why a script ended, where none of its steps says so. */
export function renderScriptFault(host: WidgetElement, fault: Fault) {
  addStyles(host, faultStyles);
  addStyles(host, endingStyles);
  const isFailure = fault.code !== 'changes_requested' && fault.code !== 'plan_outdated';
  // The usual words for this code speak of the site's reply, but this result is the script's own.
  const code = fault.code === 'result_too_large' ? 'data_too_large' : fault.code;
  const status = isFailure ? 'failed' : 'skipped';
  return html`<div class="ending ${status}">${icon(isFailure ? 'cross' : 'dash')}${renderFault({ ...fault, code }, status, allStrings(host.strings))}</div>`;
}
