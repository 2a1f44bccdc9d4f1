import { html, nothing } from 'lit';
import { guard } from 'lit/directives/guard.js';
import type { CallState, StepState } from '../../sdk/index.js';
import { icon } from '../controls/icon.js';
import { showHidden } from '../controls/show-hidden.js';
import type { AllStrings } from '../locales/all-english.js';
import { isStep, type Work } from './plan-steps.js';

/** An opened row's input, or its planned input. `call` is its one call, if that has begun. */
export function renderInput(work: Work, call: CallState | undefined, strings: AllStrings) {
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
export function renderOutput(work: Work, call: CallState | undefined, strings: AllStrings) {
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
