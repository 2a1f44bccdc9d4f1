import { css, html, nothing } from 'lit';
import { property, state } from 'lit/decorators.js';
import type { ScriptState } from '../../sdk/index.js';
import { baseStyles } from '../controls/base.styles.js';
import { icon } from '../controls/icon.js';
import { WidgetElement } from '../controls/widget-element.js';
import { extras } from '../transcript/lazy-parts.js';
import { partsStyles } from '../transcript/parts.js';

const styles = css`
  @media (pointer: coarse) { .aside summary { min-height: 36px; } }
`;

/** A collapsed line that opens to the code of a plan's script, and to what it returned. */
export class ScriptElement extends WidgetElement {
  static override styles = [baseStyles, partsStyles, styles];

  @property({ attribute: false }) script?: ScriptState;
  /** Shown in place of "Code". */
  @property({ attribute: false }) label?: string;
  @state() private isOpen = false;

  protected override render() {
    const { script, isOpen, label = this.strings.code } = this;
    const onToggle = (event: Event) => {
      this.isOpen = (event.target as HTMLDetailsElement).open;
    };
    return html`<details class="aside" @toggle=${onToggle}>
      <summary>${label}${icon('chevron')}</summary>
      ${script && isOpen ? this.lazily(extras, ({ renderScript }) => renderScript(this, script, label)) : nothing}
    </details>`;
  }
}
