import { consume } from '@lit/context';
import { css, html, nothing } from 'lit';
import { property } from 'lit/decorators.js';
import type { Pending } from '../../sdk/index.js';
import { type Conversation, conversationContext } from '../controllers/conversation.js';
import { type Strings, wordsFor } from '../locales/english.js';
import { baseStyles } from './base.styles.js';
import { icon } from './icon.js';
import { WidgetElement } from './widget-element.js';

const styles = css`
  section {
    --_tone: var(--_accent);
    display: grid; grid-template-columns: minmax(0, 1fr); gap: 8px; padding: 14px 16px 16px;
    background: color-mix(in srgb, var(--_tone) 4%, var(--_background));
    border: 1px solid color-mix(in srgb, var(--_tone) 45%, var(--_background));
    border-radius: calc(var(--_radius) * 0.75);
  }
  .unknown-outcome { --_tone: var(--_warning); }
  #kind { display: flex; align-items: center; gap: 6px; font-size: 0.88em; font-weight: 600; color: var(--_tone); }
  h3 { font-size: 1.07em; font-weight: 620; line-height: 1.3; }
  agent-chat-value {
    padding: 10px 12px; font-size: 0.95em; background: var(--_background);
    border: 1px solid var(--_line); border-radius: calc(var(--_radius) * 0.55);
  }
  .choices { display: flex; flex-wrap: wrap; gap: 8px; margin-top: 4px; }
`;

const icons = {
  approval: 'shield',
  'outside-approval': 'pause',
  question: 'chat',
  'plan-review': 'shield',
  'unknown-outcome': 'question',
  resume: 'pause',
} as const;

/** What a pending item is about, in one line. */
export function headlineOf(pending: Pending, strings: Strings): string {
  if (pending.kind === 'resume') return strings.resumeQuestion;
  if (pending.kind === 'question') return pending.question;
  return pending.kind === 'plan-review' ? pending.plan.goal || strings.plan : pending.summary;
}

/** A question that a run waits on: an approval, an unknown outcome, or whether to resume. */
export class CardElement extends WidgetElement {
  static override styles = [baseStyles, styles];

  @property({ attribute: false }) pending!: Pending;
  @consume({ context: conversationContext }) private conversation!: Conversation;

  protected override render() {
    const { pending, strings } = this;
    const { kind } = pending;
    const explanation =
      kind === 'resume'
        ? strings.resumeReasons[pending.reason]
        : kind === 'unknown-outcome' && strings.unknownOutcome;
    const hasArguments = 'args' in pending && Object.keys(Object(pending.args)).length > 0;

    return html`<section class=${kind} role="group" aria-labelledby="kind title">
      <p id="kind">${icon(icons[kind])}${strings.cards[kind]}</p>
      <h3 id="title">${headlineOf(pending, strings)}</h3>
      ${explanation ? html`<p class="muted">${explanation}</p>` : nothing}
      ${hasArguments ? html`<agent-chat-value whole .value=${pending.args}></agent-chat-value>` : nothing}
      <div class="choices">${pending.choices.map((choice) => {
        const answer = (event: MouseEvent) => {
          // The second half of a double click would land on the card that takes this one's place.
          if (event.detail < 2) this.conversation.respond(pending.id, choice);
        };
        const primary = choice === 'approve' || choice === 'resume';
        return html`<button class="button ${primary ? 'primary' : ''}" @click=${answer}>${kind === 'question' ? choice : wordsFor(strings.choices, choice)}</button>`;
      })}</div>
    </section>`;
  }
}
