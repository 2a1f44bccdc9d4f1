import { html, nothing } from 'lit';
import { textKeys } from '../composer/text-keys.js';
import { directionOf } from '../controls/direction.js';

export type Task = 'rename' | 'delete' | 'open' | 'claim';

interface Form {
  task: Task;
  title: string;
  /** The name of the field, or the question. */
  label: string;
  submit: string;
  run(): unknown;
}

/** A row of the history while it asks for a name or a confirmation. */
export function renderForm(
  { task, title, label, submit, run }: Form,
  cancelLabel: string,
  cancel: () => void,
) {
  const keys = textKeys(run, cancel);
  return html`<li class="form">
    ${
      task === 'rename'
        ? html`<input
            part="field" dir=${directionOf(title)} maxlength="200" enterkeyhint="done" aria-label=${label} .value=${title}
            @keydown=${keys}
          >`
        : html`<bdi class="title" id="title" dir=${directionOf(title)}>${title}</bdi><p class="muted" id="question">${label}</p>`
    }
    <div class="buttons" role="group" aria-labelledby=${task === 'rename' ? nothing : 'title question'}>
      <button class="button cancel" part="button" @click=${cancel}>${cancelLabel}</button>
      <button class="button ${task === 'delete' ? 'danger' : 'primary'}" part=${task === 'delete' ? 'button' : 'button primary-button'} @click=${run}>${submit}</button>
    </div>
  </li>`;
}
