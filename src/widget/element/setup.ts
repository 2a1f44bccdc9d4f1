import { createContext } from '@lit/context';
import type { Strings } from '../locales/english.js';
import type { Renderers } from '../results/renderer.js';

/** The owner's choices that the inner elements need. It is replaced whole when any of them changes. */
export interface Setup {
  /** Until the conversation's code has loaded, these may be only the `ShellStrings`. */
  strings: Strings;
  /** A valid language tag, for `Intl`. */
  locale: string;
  renderers: Renderers;
  /** The origins whose images load without being asked for. */
  imageOrigins: readonly string[];
  /** The kinds of file that the visitor may attach. */
  attachments: readonly ('image' | 'text')[];
}

export const setupContext = createContext<Setup>(Symbol.for('agent-chat.setup'));
