import { html, type LitElement, nothing } from 'lit';
import { isBusy, isForVisitor } from '../controllers/activity.js';
import type { Conversation } from '../controllers/conversation.js';
import type { News } from '../controllers/late-news.js';
import { progressLine } from '../controllers/progress-line.js';
import type { Strings } from '../locales/english.js';
import { icon } from './icon.js';
import { isComposing } from './text-keys.js';

interface Shell {
  host: LitElement;
  conversation: Conversation;
  strings: Strings;
  locale: string;
  /** Whether the words are still on their way. */
  awaited: boolean;
  mode: string;
  /** Whether the panel has a launcher and can be closed. */
  overlays: boolean;
  open: boolean;
  fullScreen: boolean;
  heading: string;
  placeholder: string;
  starters: readonly string[];
  news?: News;
  dismissNews(news: News): void;
  toggle(): void;
}

const panelSlots = ['logo', 'header-actions', 'welcome', 'footer'];

/** The panel and, in the floating and docked modes, its launcher. */
export function renderShell(shell: Shell, announcer: unknown) {
  const { conversation, strings, overlays, open, heading, toggle } = shell;
  const closeOnEscape = (event: KeyboardEvent) => {
    if (!overlays || event.key !== 'Escape' || isComposing(event)) return;
    event.stopPropagation();
    toggle();
  };
  return html`<div
    class="root ${overlays ? shell.mode : ''}" lang=${shell.locale} ?data-awaited=${shell.awaited}
    popover=${overlays ? 'manual' : nothing} @keydown=${keepOwnKeys} @keypress=${keepOwnKeys} @keyup=${keepOwnKeys}
  >
    <agent-chat-panel
      class="panel" part="panel" role=${overlays ? 'dialog' : 'region'} aria-label=${heading}
      aria-modal=${shell.fullScreen ? 'true' : nothing} ?hidden=${overlays && !open} @keydown=${closeOnEscape}
      .state=${conversation.state} .problem=${conversation.problem} .news=${shell.news} .dismissNews=${shell.dismissNews}
      .heading=${heading} .placeholder=${shell.placeholder} .starters=${shell.starters}
    >${panelSlots.map((name) => forwardSlot(shell.host, name))}${overlays ? html`<button class="button quiet" part="button" aria-label=${strings.close} @click=${toggle}>${icon('close')}</button>` : nothing}</agent-chat-panel>
    ${overlays && !open ? renderLauncher(shell) : nothing}
    ${announcer}
  </div>`;
}

/** An empty slot is kept from the panel, where it would count as content and hide the default. */
function forwardSlot(host: LitElement, name: string) {
  const isFilled = [...host.children].some(({ slot }) => slot === name);
  return html`<slot name=${name} slot=${isFilled ? name : 'unused'} @slotchange=${() => host.requestUpdate()}></slot>`;
}

/** The page cannot tell that a button of ours has the focus, so its shortcuts would take these keys. */
function keepOwnKeys(event: KeyboardEvent) {
  const { key, altKey, ctrlKey, metaKey, target, currentTarget } = event;
  const isOurs = (currentTarget as Node).contains(target as Node);
  const pressesOrScrolls = /^( |Enter|Home|End|Arrow\w+|Page\w+)$/.test(key);
  if (isOurs && pressesOrScrolls && !altKey && !ctrlKey && !metaKey) event.stopPropagation();
}

function renderLauncher({ conversation: { state }, strings, heading, news, toggle }: Shell) {
  const waiting = state?.pending.some(isForVisitor);
  // An outside approver may take days, during which the launcher should stay small.
  const progress = isBusy(state) ? progressLine(state, strings) : undefined;
  const line = waiting ? strings.needsAnswer : news ? strings.newAnswer : progress;
  return html`<button class="launcher" part="launcher" aria-haspopup="dialog" @click=${toggle}>
    ${!waiting && isBusy(state) ? icon('spinner') : html`<slot name="launcher-icon">${icon('chat')}</slot>`}
    <span class="unseen">${strings.openPanel(heading)}</span>
    ${line ? html`<span class="line" dir="auto">${line}</span>` : nothing}
    ${waiting || news ? html`<span class="badge"></span>` : nothing}
  </button>`;
}
