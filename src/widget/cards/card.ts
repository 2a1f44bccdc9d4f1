import { consume } from '@lit/context';
import { css, html, nothing, type PropertyValues } from 'lit';
import { property, state } from 'lit/decorators.js';
import { guard } from 'lit/directives/guard.js';
import type { Answer, Pending } from '../../sdk/index.js';
import { textKeys } from '../composer/text-keys.js';
import { baseStyles } from '../controls/base.styles.js';
import { cautionStyles } from '../controls/content.styles.js';
import { directionOf, isolate } from '../controls/direction.js';
import { type IconName, icon } from '../controls/icon.js';
import { showHidden } from '../controls/show-hidden.js';
import { WidgetElement } from '../controls/widget-element.js';
import { Clock } from '../plan/clock.js';
import { type Conversation, conversationContext } from '../session/conversation.js';
import type { Form } from '../session/sessions.js';
import { kindOf, titleOf } from './card-titles.js';

const cardStyles = css`
  section {
    --_tone: var(--_accent-text); --_card: color-mix(in srgb, var(--_tone) 4%, var(--_background));
    position: relative; display: grid; grid-template-columns: minmax(0, 1fr); gap: 8px; padding: 14px 16px 16px;
    background: var(--_card);
    border: 1px solid color-mix(in srgb, var(--_tone) 45%, var(--_background));
    border-radius: calc(var(--_radius) * 0.75);
  }
  .unknown-outcome { --_tone: var(--_warning); }
  .outside-approval { --_tone: var(--_muted); border-style: dashed; }
  header { display: flex; flex-wrap: wrap; justify-content: space-between; gap: 0 12px; font-size: 0.88em; }
  #kind { display: flex; align-items: center; gap: 6px; font-weight: 600; color: var(--_tone); }
  [role='timer'] { color: var(--_muted); font-variant-numeric: tabular-nums; }
  h3 { font-size: 1.07em; font-weight: 620; line-height: 1.3; white-space: pre-line; }
  .sheet {
    font-size: 0.95em; background: var(--_background);
    border: 1px solid var(--_line); border-radius: calc(var(--_radius) * 0.55);
  }
  agent-chat-value.sheet { padding: 10px 12px; }
  ol { margin: 0; padding: 0; list-style: none; }
  li { position: relative; }
  li + li { border-top: 1px solid var(--_line); }
  .stopped { display: list-item; margin-inline-start: 18px; color: var(--_text); }
  .tool { font-weight: 620; }
  .origin { overflow-wrap: anywhere; }
  .plain li { padding: 7px 12px; }
  .plain li:nth-child(n + 30) { content-visibility: auto; contain-intrinsic-block-size: auto 3em; }
  .choices { display: flex; flex-wrap: wrap; gap: 8px; margin-top: 4px; }
  .choices .button { max-width: 100%; padding-block: 5px; line-height: 1.3; text-align: start; }
  .button[aria-disabled='true'] { opacity: 0.5; cursor: default; }
  .others { display: flex; flex-wrap: wrap; gap: 0 16px; margin-bottom: -6px; }
  .others button { min-height: 28px; font-size: 0.9em; font-weight: 550; color: var(--_accent-text); text-align: start; }
  .others button:hover { text-decoration: underline; }
  fieldset { display: contents; }
  fieldset:disabled :is(.choices, .others) { display: none; }
  .held { display: flex; gap: 8px; margin-top: 4px; font-size: 0.93em; font-weight: 550; line-height: 20px; outline: 0; }
  .held svg { margin-top: 2px; color: var(--_tone); }
  .reason { display: grid; gap: 4px; margin-top: 2px; font-size: 0.93em; font-weight: 550; }
  textarea {
    width: 100%; padding: 8px 10px; font: inherit; font-size: 1.07em; font-weight: 400; resize: none;
    color: inherit; background: var(--_background);
    border: 1px solid color-mix(in srgb, var(--_text) 22%, var(--_background));
    border-radius: calc(var(--_radius) * 0.55);
  }
  textarea:focus-visible { outline-offset: -1px; }
  @media (pointer: coarse) {
    textarea { font-size: max(16px, 1em); }
    .others button { min-height: 42px; }
  }
`;

export type Wait<Kind extends Pending['kind']> = Extract<Pending, { kind: Kind }>;

const icons: Record<Pending['kind'], IconName> = {
  approval: 'shield',
  'outside-approval': 'clock',
  question: 'chat',
  'plan-review': 'list',
  'unknown-outcome': 'question',
  resume: 'pause',
};

const longestReason = 1000;

/**
 * The frame, state and controls that every kind of card shares. One element serves one pending item, so what the
 * visitor has typed or unticked stays with that item.
 */
export class Card extends WidgetElement {
  static override styles = [baseStyles, cautionStyles, cardStyles];

  @property({ attribute: false }) pending!: Pending;
  @property({ attribute: false }) waitsForSite = false;
  /** Whether the field for a reason, or for changes to a plan, is shown in place of the choices. */
  @state() writing = false;
  /** The ids of the steps or calls that the visitor has unticked. */
  @state() removed: readonly string[] = [];
  @state() corrections: NonNullable<Form['corrections']> = {};
  @state() private reason = '';
  /** Whether an answer is on its way to storage. It cannot be called back. */
  @state() private isAnswered = false;
  @consume({ context: conversationContext }) conversation!: Conversation;
  /** Set once the code that shows a batch or corrects a call has loaded. */
  review?: { heading: string; renderApprove(): unknown };

  readonly #clock = new Clock(this, 1000);

  protected override willUpdate(changed: PropertyValues) {
    // Unsent input is saved, so that it outlasts a reload.
    const { forms } = this.conversation;
    const { id } = this.pending;
    if (!this.hasUpdated) {
      const { text, removed = [], corrections = {} } = forms.get(id) ?? {};
      Object.assign(this, { writing: text !== undefined, reason: text ?? '', removed, corrections });
    } else if (['writing', 'reason', 'removed', 'corrections'].some((name) => changed.has(name))) {
      const { removed, corrections } = this;
      forms.set(id, { text: this.writing ? this.reason : undefined, removed, corrections });
    }
  }

  protected renderFrame(content: unknown) {
    const { pending, strings } = this;
    const expiresAt = 'expiresAt' in pending ? pending.expiresAt : undefined;
    return html`<section part="card" class=${pending.kind} role="group" aria-labelledby="kind title" aria-describedby=${pending.subAgent ? 'asker' : nothing}>
      <header>
        <p id="kind">${icon(icons[pending.kind])}${kindOf(pending, strings)}</p>
        ${expiresAt === undefined ? nothing : html`<p role="timer">${strings.expires(expiresAt - this.#clock.now())}</p>`}
      </header>
      ${pending.subAgent ? html`<p id="asker" class="muted">${strings.fromSubAgent(showHidden(pending.subAgent))}</p>` : nothing}
      <h3 id="title">${isolate(this.review?.heading ?? titleOf(pending, strings))}</h3>
      <fieldset role="none" ?disabled=${this.#isHeld}>${content}</fieldset>
      ${this.#isHeld ? html`<p class="held" tabindex="-1">${icon('clock')}${strings.answerHeld}</p>` : nothing}
    </section>`;
  }

  /** The controls are off, so that the card stays as it was answered. */
  get #isHeld(): boolean {
    return this.isAnswered && this.waitsForSite;
  }

  /** The note takes the focus from the button that it replaces, and so is read out. */
  protected override update(changed: PropertyValues) {
    const hadFocus = this.shadowRoot?.activeElement;
    super.update(changed);
    if (hadFocus) this.renderRoot.querySelector<HTMLElement>('.held')?.focus({ preventScroll: true });
  }

  get isEdited(): boolean {
    return this.removed.length + Object.keys(this.corrections).length > 0;
  }

  choice(label: string, answer: Answer, look = 'button', disabled = false) {
    return button(showHidden(label), look, () => this.#respond(answer), disabled);
  }

  /** A button that replaces the choices with a text field. */
  fieldOpener(label: string, look: string) {
    return button(label, `${look} write`, () => this.#write(true));
  }

  /** A field for the visitor's own words. Its submit button is disabled while `answerOf` returns nothing. */
  renderField(words: { label: string; submit: string }, answerOf: (text: string) => Answer | undefined) {
    const answer = answerOf(this.reason.trim());
    const submit = () => answer && this.#respond(answer);
    const back = () => this.#write(false);
    const onKey = textKeys(submit, back);
    const onInput = (event: Event) => {
      this.reason = (event.target as HTMLTextAreaElement).value;
    };
    return html`<label class="reason">${words.label}<textarea
        part="field" rows="2" dir=${directionOf(this.reason)} maxlength=${longestReason} .value=${guard([], () => this.reason)}
        @input=${onInput} @keydown=${onKey}
      ></textarea></label>
      ${buttonRow([button(words.submit, 'button primary', submit, !answer), button(this.strings.back, 'button', back)])}`;
  }

  async #write(writing: boolean) {
    this.writing = writing;
    await this.updateComplete;
    this.renderRoot
      .querySelector<HTMLElement>(writing ? 'textarea' : '.write')
      ?.focus({ preventScroll: true });
  }

  async #respond(answer: Answer) {
    this.isAnswered = true;
    await this.conversation.actions.respond(this.pending.id, answer);
    this.isAnswered = false;
  }
}

export const note = (words: string) => html`<p class="muted">${words}</p>`;

export const buttonRow = (buttons: unknown[]) => html`<div class="choices">${buttons}</div>`;

/** `look` is the button's classes. With none, it looks like a link. */
export function button(label: string, look: string, action: () => void, disabled = false) {
  const onClick = () => !disabled && action();
  const part = look.includes('primary')
    ? 'button primary-button'
    : look.includes('button')
      ? 'button'
      : nothing;
  return html`<button class=${look} part=${part} dir=${directionOf(label)} aria-disabled=${disabled || nothing} @click=${onClick}>${label}</button>`;
}

/** A summary may leave something out, so every argument is shown beside it, in full. */
export function renderValues(args: unknown, compact = false) {
  if (!Object.keys(Object(args)).length) return nothing;
  return html`<agent-chat-value class=${compact ? nothing : 'sheet'} whole ?compact=${compact} .value=${args}></agent-chat-value>`;
}
