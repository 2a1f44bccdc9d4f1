import { css, html, nothing } from 'lit';
import { property, state } from 'lit/decorators.js';
import type { Attachment, RunTaskOptions, SavedTask, TaskCheck } from '../../sdk/index.js';
import { Draft } from '../composer/draft.js';
import { isComposing } from '../composer/text-keys.js';
import { renderAction } from '../controls/action-button.js';
import { directionOf } from '../controls/direction.js';
import { icon } from '../controls/icon.js';
import { showHidden } from '../controls/show-hidden.js';
import { extras } from '../lazy-parts.js';
import { type Control, readField, renderField } from './input-field.js';
import { TaskElement, taskStyles } from './task-element.js';

const styles = css`
  .page { max-width: 760px; margin: auto; padding: 10px 8px 0; }
  :host { scroll-padding-bottom: 72px; }
  .form { display: grid; grid-template-columns: minmax(0, 1fr); gap: 14px; padding: 2px 8px 0; }
  .buttons { position: sticky; bottom: 0; margin: -8px -4px 0; padding: 8px 4px 10px; background: var(--_background); }
  .field .muted, .note { font-size: 0.85em; }
  .note { color: var(--_danger); }
  .tick { display: flex; align-items: center; gap: 8px; min-height: 28px; }
  .tick input { flex: none; width: 18px; height: 18px; margin: 0; accent-color: var(--_accent); }
  .choice { display: flex; align-items: center; gap: 10px; }
  .choice bdi { overflow: hidden; white-space: nowrap; text-overflow: ellipsis; }
  .alert ul { margin: 0; padding-inline-start: 18px; overflow-wrap: anywhere; }
`;

/** Confirms a task's inputs, asks for its files, and starts it. It first says if the task's tools have changed. */
export class TaskFormElement extends TaskElement {
  static override styles = [taskStyles, styles];

  @property({ attribute: false }) task!: SavedTask;
  @property({ attribute: false }) close!: () => void;
  @state() private check?: TaskCheck;
  /** The position of the file that the visitor was last told to choose. */
  @state() private missingFile?: number;
  readonly #drafts: Draft[] = [];
  #isStarting = false;
  #stopListening?: () => void;

  override focus() {
    this.focusOn('h3');
  }

  override connectedCallback() {
    super.connectedCallback();
    this.conversation.withAgent(async (agent) => {
      // A page may still be registering its tools, perhaps a thousand in one go.
      let latest = 0;
      this.#stopListening = agent.on('tools-change', () => {
        const change = ++latest;
        queueMicrotask(() => change === latest && this.#checkAgain());
      });
    });
    this.#checkAgain();
  }

  override disconnectedCallback() {
    super.disconnectedCallback();
    this.#stopListening?.();
  }

  protected override firstUpdated() {
    this.focus();
  }

  protected override render() {
    const { words, task, check } = this;
    const canRun = check?.changes.every(({ change }) => change !== 'missing');
    return html`<div class="page" role="group" aria-labelledby="heading" @keydown=${this.#onKey}>
      <div class="top">
        ${renderAction({ icon: 'up', name: 'back', label: words.backToTasks, run: () => this.conversation.tasks.open?.() })}
        <h3 id="heading" tabindex="-1"><bdi dir=${directionOf(task.name)}>${showHidden(task.name)}</bdi></h3>
      </div>
      <div class="form">
        ${canRun ? html`<p class="muted">${words.runHint}</p>` : nothing}
        <div role="alert">${check?.changes.length ? this.#renderChanges(check) : nothing}</div>
        ${canRun ? check?.inputs.map((input, at) => renderField(input, `input-${at}`, words)) : nothing}
        ${canRun ? check?.files.map((name, at) => this.#renderFile(name, at)) : nothing}
        ${this.renderProblem()}
        <div class="buttons">
          <button class="button" part="button" @click=${this.close}>${this.strings.cancel}</button>
          ${canRun ? html`<button class="button primary" part="button primary-button" @click=${this.#submit}>${check?.changes.length ? words.acceptAndRun : words.run}</button>` : nothing}
        </div>
      </div>
    </div>`;
  }

  #renderChanges({ changes }: TaskCheck) {
    const { words } = this;
    return html`<div class="alert warning">${icon('alert')}<div>
      <p>${words.changed}</p>
      <ul>${changes.map(({ title, change }) => html`<li>${words.changes[change](showHidden(title))}</li>`)}</ul>
    </div></div>`;
  }

  /** Each file is held in a draft of its own, which reads it as the composer would and saves nothing. */
  #draftFor(at: number): Draft {
    this.#drafts[at] ??= Object.assign(new Draft(), { onChange: () => this.requestUpdate() });
    return this.#drafts[at];
  }

  #renderFile(name: string, at: number) {
    const { words } = this;
    const draft = this.#draftFor(at);
    const pick = () => this.renderRoot.querySelector<HTMLElement>(`#file-${at}`)?.click();
    const dismiss = () => {
      draft.set({ notes: [] });
      this.focusOn(`#pick-${at}`);
    };
    return html`<div class="field" role="group" aria-labelledby="file-${at}-label">
      <p class="label" id="file-${at}-label">${name ? words.fileLike(showHidden(name)) : words.file}</p>
      <div class="choice">
        <button class="button" part="button" id="pick-${at}" @click=${pick}>${icon(draft.reading ? 'spinner' : 'clip')}${words.chooseFile}</button>
        <bdi role="status">${showHidden(draft.files[0]?.name ?? '')}</bdi>
      </div>
      <input id="file-${at}" type="file" hidden @change=${(event: Event) => this.#onPick(event.target as HTMLInputElement, at)}>
      <div role="alert">
        ${draft.notes.length ? this.lazily(extras, (code) => code.renderFileNotes(this, draft, dismiss)) : nothing}
        ${this.missingFile === at ? html`<p class="note">${words.needsFile}</p>` : nothing}
      </div>
    </div>`;
  }

  readonly #checkAgain = async () => {
    this.check = await this.attempt((agent) => agent.checkTask(this.task));
  };

  #onPick(picker: HTMLInputElement, at: number) {
    const file = picker.files?.[0];
    // Otherwise the same file, once corrected, could not be chosen again.
    picker.value = '';
    if (!file) return;
    this.missingFile = undefined;
    delete this.#drafts[at];
    this.#draftFor(at).attach([{ file }], ['text']);
  }

  async #submit() {
    if (this.#isStarting) return;
    this.#isStarting = true;
    await Promise.all(this.#drafts.map(({ reading }) => reading));
    const { check } = this;
    const options = check && this.#read(check);
    if (options) await this.#start(options, check.changes.length > 0);
    this.#isStarting = false;
  }

  /** What the visitor has entered. If something is wrong or missing, it shows them that and gives nothing. */
  #read({ inputs, files }: TaskCheck): RunTaskOptions | undefined {
    const values = [];
    for (const [at, input] of inputs.entries()) {
      const control = this.renderRoot.querySelector(`#input-${at}`) as Control;
      const value = readField(input, control);
      control.setCustomValidity(value === undefined ? this.words.needsNumbers : '');
      if (!control.reportValidity()) return undefined;
      values.push([input.name, value]);
    }
    const attachments = files.map((_, at) => this.#drafts[at]?.files[0]);
    const missing = attachments.indexOf(undefined);
    if (missing < 0) return { inputs: Object.fromEntries(values), attachments: attachments as Attachment[] };
    this.missingFile = missing;
    this.focusOn(`#pick-${missing}`);
    return undefined;
  }

  async #start(options: RunTaskOptions, acceptsChanges: boolean) {
    await this.attempt(async (agent) => {
      const { conversation } = this;
      const task = acceptsChanges ? { ...this.task, tools: undefined } : this.task;
      if (acceptsChanges && conversation.tasks.saved.some(({ id }) => id === task.id)) {
        await agent.saveTask(task);
        await conversation.tasks.load(agent);
      }
      await conversation.actions.runTask(task, options);
    });
  }

  #onKey(event: KeyboardEvent) {
    const submits = event.key === 'Enter' && event.target instanceof HTMLInputElement && !event.repeat;
    if (!(submits || event.key === 'Escape') || isComposing(event)) return;
    event.stopPropagation();
    if (submits) this.#submit();
    else this.close();
  }
}
