import { consume } from '@lit/context';
import { LitElement } from 'lit';
import { state } from 'lit/decorators.js';
import type { Strings } from '../locales/english.js';
import { type Setup, setupContext } from '../setup.js';

/** The parts that an owner can style, from however deep they are. */
const exportedParts =
  `header, heading, transcript, welcome, starter, composer, field, send-button, history, message,
  other-agent, answer, sources, plan, step, progress, card, result, code-block, button, primary-button`.replace(
    /\s+/g,
    '',
  );

/** What the inner elements share: the one place where they get their words and the owner's choices. */
export class WidgetElement extends LitElement {
  @consume({ context: setupContext, subscribe: true }) @state() protected setup!: Setup;

  protected get strings(): Strings {
    return this.setup.strings;
  }

  override connectedCallback() {
    super.connectedCallback();
    this.setAttribute('exportparts', exportedParts);
  }

  /** Call it when the pressed button is about to vanish, so that the keyboard's place stays here. */
  protected keepFocus() {
    this.tabIndex = -1;
    this.focus({ preventScroll: true });
  }
}
