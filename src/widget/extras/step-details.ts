import { html, nothing } from 'lit';
import type { CallState, StepState } from '../../sdk/index.js';
import { icon } from '../components/icon.js';
import { isStep, type Work } from '../controllers/plan-steps.js';
import type { AllStrings } from '../locales/all-english.js';
import { wordArguments } from './word-arguments.js';

/** What an opened row was given, or is planned to be. `call` is its one call, if it has one yet. */
export function renderInput(
  work: Work,
  call: CallState | undefined,
  steps: readonly StepState[],
  strings: AllStrings,
) {
  const step = isStep(work) ? work : undefined;
  // The items of a list speak for it.
  if (step?.forEach && step.calls.length) return nothing;
  const instruction = call && !call.tool ? Object(call.args).instruction : step?.instruction;
  const [label, value] = instruction
    ? [strings.instruction, wordArguments(instruction, steps, strings)]
    : call
      ? [strings.input, call.args]
      : [strings.plannedInput, wordArguments(step?.args, steps, strings)];
  const isEmpty = value === undefined || (typeof value === 'object' && !Object.keys(value ?? {}).length);
  return isEmpty ? nothing : html`<div class="details">${field(label, value)}</div>`;
}

/** An opened row's result and, for whoever asks, the data as the agent has it. */
export function renderOutput(work: Work, call: CallState | undefined, strings: AllStrings) {
  if (isStep(work) && work.forEach && work.calls.length) return nothing;
  const { tool, args, result, error } = call ?? work;
  const raw = JSON.stringify(
    { tool, args, result, error: error ?? work.error, warning: call?.warning },
    null,
    2,
  );
  return html`<div class="details">
    ${result === undefined ? nothing : field(strings.result, result)}
    <details class="aside">
      <summary>${strings.rawData}${icon('chevron')}</summary>
      <pre tabindex="0" dir="ltr">${raw}</pre>
    </details>
  </div>`;
}

function field(label: string, value: unknown) {
  return html`<div><p class="label">${label}</p><agent-chat-value .value=${value}></agent-chat-value></div>`;
}
