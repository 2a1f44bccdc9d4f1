import { html, nothing } from 'lit';
import { isBusy, isForVisitor } from '../controllers/activity.js';
import type { Conversation } from '../controllers/conversation.js';
import type { News } from '../controllers/late-news.js';
import type { Strings } from '../locales/english.js';
import { icon } from './icon.js';
import { isComposing } from './text-keys.js';

interface Shell {
  conversation: Conversation;
  strings: Strings;
  locale: string;
  /** Whether the words are still on their way. */
  awaited: boolean;
  mode: string;
  /** Whether the panel has a launcher and can be closed. */
  overlays: boolean;
  open: boolean;
  heading: string;
  placeholder: string;
  starters: readonly string[];
  news?: News;
  dismissNews(news: News): void;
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
  return html`<div class="root ${overlays ? shell.mode : ''}" lang=${shell.locale} ?data-awaited=${shell.awaited} popover=${overlays ? 'manual' : nothing}>
    <agent-chat-panel
      class="panel" part="panel" role=${overlays ? 'dialog' : 'region'} aria-label=${heading}
      ?hidden=${overlays && !open} @keydown=${closeOnEscape}
      .state=${conversation.state} .problem=${conversation.problem} .news=${shell.news} .dismissNews=${shell.dismissNews}
      .heading=${heading} .placeholder=${shell.placeholder} .starters=${shell.starters}
    >${overlays ? html`<button class="button quiet" aria-label=${strings.close} @click=${toggle}>${icon('close')}</button>` : nothing}</agent-chat-panel>
    ${overlays && !open ? renderLauncher(shell) : nothing}
    ${announcer}
  </div>`;
}

function renderLauncher({ conversation: { state }, strings, heading, news, toggle }: Shell) {
  const waiting = state?.pending.some(isForVisitor);
  return html`<button class="launcher" part="launcher" aria-haspopup="dialog" @click=${toggle}>
    ${icon(!waiting && isBusy(state) ? 'spinner' : 'chat')}
    <span class="unseen">${strings.openPanel(heading)}</span>
    ${waiting ? strings.needsAnswer : news ? strings.newAnswer : nothing}
  </button>`;
}
