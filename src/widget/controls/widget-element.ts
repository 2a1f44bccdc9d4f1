import { consume } from '@lit/context';
import { LitElement, noChange, nothing } from 'lit';
import { state } from 'lit/decorators.js';
import { BrowserTranslation } from '../element/browser-translation.js';
import { type Setup, setupContext } from '../element/setup.js';
import type { Lazy } from '../lazy.js';
import type { Strings } from '../locales/english.js';
import type { ShellStrings } from '../locales/shell-english.js';

/** The parts that an owner can style, from however deep they are. */
const exportedParts =
  'header,heading,history,transcript,welcome,starter,message,other-agent,answer,code-block,' +
  'plan,step,script,progress,card,receipt,result,sources,composer,send-button,field,button,primary-button';

/** The event that tells the panel of a lazy part that failed to load. */
export const partMissed = 'agent-chat-part-missed';

/** The base of the inner elements. `Words` are the strings that load no later than the element itself. */
export class WidgetElement<Words extends ShellStrings = Strings> extends LitElement {
  @consume({ context: setupContext, subscribe: true }) @state() setup!: Setup;

  constructor() {
    super();
    new BrowserTranslation(this);
  }

  get strings(): Words {
    return this.setup.strings as ShellStrings as Words;
  }

  override connectedCallback() {
    super.connectedCallback();
    this.setAttribute('exportparts', exportedParts);
  }

  /**
   * Renders with code that may have to be fetched. Until it loads, what was in this place stays. If the fetch
   * fails, `otherwise` is rendered and the panel shows a notice.
   */
  lazily<Code>(part: Lazy<Code>, render: (code: Code) => unknown, otherwise?: () => unknown): unknown {
    const code = part.use(this);
    if (code) return render(code);
    if (!part.failed) return noChange;
    this.dispatchEvent(new CustomEvent(partMissed, { detail: part, bubbles: true, composed: true }));
    return otherwise?.() ?? nothing;
  }

  /** Call it when the pressed button is about to vanish, so that the keyboard's place stays here. */
  protected keepFocus() {
    this.tabIndex = -1;
    this.focus({ preventScroll: true });
  }
}
