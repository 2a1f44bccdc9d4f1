import { html, type LitElement, nothing } from 'lit';
import { renderLoadFailure } from '../controls/alert.js';
import { overlay } from '../lazy-parts.js';
import type { Strings } from '../locales/english.js';
import type { Overlay } from '../overlay/overlay.js';
import type { News } from '../panel/unseen-outcomes.js';
import type { Conversation } from '../session/conversation.js';
import { renderProbe } from './readable-colours.js';

export interface Shell {
  host: LitElement;
  conversation: Conversation;
  strings: Strings;
  locale: string;
  /** Whether the words are still on their way. */
  awaited: boolean;
  mode: string;
  /** Whether the panel has a launcher and can be closed. */
  overlays: boolean;
  /** What places such a panel, once its code has come. */
  placed?: Overlay;
  open: boolean;
  heading: string;
  placeholder: string;
  starters: readonly string[];
  news?: News;
  dismissNews(news: News): void;
}

const panelSlots = ['logo', 'header-actions', 'welcome', 'footer'];

/** The panel and, in the floating and docked modes, its launcher. */
export function renderShell(shell: Shell, announcer: unknown) {
  const { conversation, strings, overlays, placed, open, heading } = shell;
  const isMissing = overlays && overlay.failed;
  return html`<div
    class="root ${placed ? shell.mode : overlays ? 'unplaced' : ''}" lang=${shell.locale} ?data-awaited=${shell.awaited}
    popover=${placed ? 'manual' : nothing}
  >
    <agent-chat-panel
      class="panel" part="panel" role=${overlays ? 'dialog' : 'region'} aria-label=${heading}
      aria-modal=${placed?.fillsScreen ? 'true' : nothing} ?hidden=${isMissing || (overlays && !open)} @keydown=${placed?.closeOnEscape}
      .state=${conversation.state} .problem=${conversation.problem} .news=${shell.news} .dismissNews=${shell.dismissNews}
      .heading=${heading} .placeholder=${shell.placeholder} .starters=${shell.starters}
    >${panelSlots.map((name) => forwardSlot(shell.host, name))}${placed?.renderCloseButton(strings)}</agent-chat-panel>
    ${placed && !open ? placed.renderLauncher(shell) : nothing}
    ${isMissing ? html`<div role="alert">${renderLoadFailure(overlay, strings)}</div>` : nothing}
    ${announcer}
  </div>${renderProbe()}`;
}

/** An empty slot is kept from the panel, where it would count as content and hide the default. */
function forwardSlot(host: LitElement, name: string) {
  const isFilled = [...host.children].some(({ slot }) => slot === name);
  return html`<slot name=${name} slot=${isFilled ? name : 'unused'} @slotchange=${() => host.requestUpdate()}></slot>`;
}
