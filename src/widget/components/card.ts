import { consume } from '@lit/context';
import { html, nothing } from 'lit';
import { property, state } from 'lit/decorators.js';
import { guard } from 'lit/directives/guard.js';
import type { Answer, Pending } from '../../sdk/index.js';
import { Clock } from '../controllers/clock.js';
import { type Conversation, conversationContext } from '../controllers/conversation.js';
import { baseStyles, cautionStyles } from './base.styles.js';
import { cardStyles } from './card.styles.js';
import { isRemovable, kindOf, renderBody, renderReview, titleOf } from './card-bodies.js';
import { type IconName, icon } from './icon.js';
import { textKeys } from './text-keys.js';
import { WidgetElement } from './widget-element.js';

const icons: Record<Pending['kind'], IconName> = {
  approval: 'shield',
  'outside-approval': 'clock',
  question: 'chat',
  'plan-review': 'list',
  'unknown-outcome': 'question',
  resume: 'pause',
};

const longestReason = 1000;

/** A wait for a person. One element serves one pending item, so what was typed or unticked stays with it. */
export class CardElement extends WidgetElement {
  static override styles = [baseStyles, cautionStyles, cardStyles];

  @property({ attribute: false }) pending!: Pending;
  /** Whether the field for a reason, or for changes to a plan, stands in place of the choices. */
  @state() private writing = false;
  @state() private reason = '';
  /** The ids of the steps that the visitor has unticked. */
  @state() private removed: readonly string[] = [];
  @state() private showsWholeBatch = false;
  @consume({ context: conversationContext }) private conversation!: Conversation;

  readonly #clock = new Clock(this, 1000);

  protected override render() {
    const { pending, removed, showsWholeBatch, strings } = this;
    const expiresAt = 'expiresAt' in pending ? pending.expiresAt : undefined;
    const body = () =>
      pending.kind === 'plan-review'
        ? renderReview(pending.plan, removed, this.#toggleStep, strings)
        : renderBody(pending, { isWhole: showsWholeBatch, toggle: this.#toggleBatch }, strings);

    return html`<section part="card" class=${pending.kind} role="group" aria-labelledby="kind title" aria-describedby=${pending.subAgent ? 'asker' : nothing}>
      <header>
        <p id="kind">${icon(icons[pending.kind])}${kindOf(pending, strings)}</p>
        ${expiresAt === undefined ? nothing : html`<p role="timer">${strings.expires(expiresAt - this.#clock.now())}</p>`}
      </header>
      ${pending.subAgent ? html`<p id="asker" class="muted">${strings.fromSubAgent(pending.subAgent)}</p>` : nothing}
      <h3 id="title"><bdi>${titleOf(pending, strings)}</bdi></h3>
      ${guard([pending, removed, showsWholeBatch, strings], body)}
      ${this.writing ? this.#renderField() : this.#renderChoices()}
    </section>`;
  }

  #renderChoices() {
    const { pending, removed, strings } = this;
    const choose = (label: string, answer: Answer, look = 'button') =>
      button(label, look, () => this.#respond(answer));
    const write = (label: string, look: string) => button(label, `${look} write`, () => this.#write(true));

    switch (pending.kind) {
      case 'question':
        return html`${pending.choices.length ? row(pending.choices.map((text) => choose(text, text))) : nothing}
          <p class="muted">${pending.choices.length ? strings.orType : strings.typeAnswer}</p>`;
      case 'plan-review': {
        const isEmpty =
          removed.length > 0 && removed.length === pending.plan.steps.filter(isRemovable).length;
        const start = () => this.#respond({ choice: 'approve', remove: removed });
        return row([
          button(strings.startPlan, 'button primary', start, isEmpty),
          write(strings.choices.change, 'button'),
          choose(strings.cancelPlan, 'deny'),
        ]);
      }
      case 'approval':
        return html`${row([choose(strings.choices.approve, 'approve', 'button primary'), choose(strings.choices.deny, 'deny')])}
          <div class="others">
            ${pending.choices.includes('approve-always') ? choose(strings.allowAlways(pending.title), 'approve-always', '') : nothing}
            ${write(strings.denyWithReason, '')}
          </div>`;
      default:
        return row(
          pending.choices.map((choice) =>
            choose(strings.choices[choice], choice, choice === 'resume' ? 'button primary' : 'button'),
          ),
        );
    }
  }

  #renderField() {
    const { pending, strings } = this;
    const isChange = pending.kind === 'plan-review';
    const words = isChange ? strings.changeForm : strings.denyForm;
    const reason = this.reason.trim();
    const isBlocked = isChange && !reason;
    const submit = () => {
      if (isBlocked) return;
      if (!isChange) return this.#respond({ choice: 'deny', reason: reason || undefined });
      // Only `approve` takes `remove`, so the model is told in words what was unticked.
      const unticked = pending.plan.steps.filter(
        (step) => isRemovable(step) && this.removed.includes(step.id),
      );
      const leaveOut = unticked.length ? `\n${strings.leaveOut(unticked.map(({ title }) => title))}` : '';
      this.#respond({ choice: 'change', reason: reason + leaveOut });
    };
    const back = () => this.#write(false);
    const onKey = textKeys(submit, back);
    const onInput = (event: Event) => {
      this.reason = (event.target as HTMLTextAreaElement).value;
    };
    return html`<label class="reason">${words.label}<textarea
        rows="2" dir="auto" enterkeyhint="send" maxlength=${longestReason} .value=${guard([], () => this.reason)}
        @input=${onInput} @keydown=${onKey} @keypress=${onKey} @keyup=${onKey}
      ></textarea></label>
      ${row([button(words.submit, 'button primary', submit, isBlocked), button(strings.back, 'button', back)])}`;
  }

  async #write(writing: boolean) {
    this.writing = writing;
    await this.updateComplete;
    this.renderRoot
      .querySelector<HTMLElement>(writing ? 'textarea' : '.write')
      ?.focus({ preventScroll: true });
  }

  readonly #toggleStep = (id: string) => {
    const { removed } = this;
    this.removed = removed.includes(id) ? removed.filter((other) => other !== id) : [...removed, id];
  };

  readonly #toggleBatch = () => {
    this.showsWholeBatch = !this.showsWholeBatch;
  };

  #respond(answer: Answer) {
    this.conversation.respond(this.pending.id, answer);
  }
}

const row = (buttons: unknown[]) => html`<div class="choices">${buttons}</div>`;

function button(label: string, look: string, action: () => void, disabled = false) {
  // The second half of a double click would land on whatever takes this button's place.
  const onClick = (event: MouseEvent) => event.detail < 2 && !disabled && action();
  const part = look.includes('primary')
    ? 'button primary-button'
    : look.includes('button')
      ? 'button'
      : nothing;
  return html`<button class=${look} part=${part} dir="auto" aria-disabled=${disabled || nothing} @click=${onClick}>${label}</button>`;
}
