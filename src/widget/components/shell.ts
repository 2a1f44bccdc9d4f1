import { html, nothing } from 'lit';
import type { Conversation } from '../controllers/conversation.js';
import type { Strings } from '../locales/english.js';
import { isComposing } from './composer.js';
import { icon } from './icon.js';
import { isBusy } from './panel.js';

interface Shell {
  conversation: Conversation;
  strings: Strings;
  mode: string;
  /** Whether the panel has a launcher and can be closed. */
  overlays: boolean;
  open: boolean;
  heading: string;
  placeholder: string;
  starters: readonly string[];
  toggle(): void;
}

/** The panel and, in the floating and docked modes, its launcher. */
export function renderShell(shell: Shell, announcer: unknown) {
  const { conversation, strings, overlays, open, heading, toggle } = shell;
  const closeOnEscape = (event: KeyboardEvent) => {
    if (!overlays || event.key !== 'Escape' || isComposing(event)) return;
    event.stopPropagation();
    toggle();
  };
  return html`<div class="root ${overlays ? shell.mode : ''}" popover=${overlays ? 'manual' : nothing}>
    <agent-chat-panel
      class="panel" part="panel" role=${overlays ? 'dialog' : 'region'} aria-label=${heading}
      ?hidden=${overlays && !open} @keydown=${closeOnEscape}
      .state=${conversation.state} .problem=${conversation.problem}
      .heading=${heading} .placeholder=${shell.placeholder} .starters=${shell.starters}
    >${overlays ? html`<button class="button quiet" aria-label=${strings.close} @click=${toggle}>${icon('close')}</button>` : nothing}</agent-chat-panel>
    ${overlays && !open ? renderLauncher(shell) : nothing}
    ${announcer}
  </div>`;
}

function renderLauncher({ conversation: { state }, strings, heading, toggle }: Shell) {
  const waiting = Boolean(state?.pending.length);
  return html`<button class="launcher" part="launcher" aria-haspopup="dialog" @click=${toggle}>
    ${icon(!waiting && isBusy(state) ? 'spinner' : 'chat')}
    <span class="unseen">${strings.openPanel(heading)}</span>
    ${waiting ? strings.needsAnswer : nothing}
  </button>`;
}
