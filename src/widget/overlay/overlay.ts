import { html, nothing, type ReactiveController } from 'lit';
import { isComposing } from '../composer/text-keys.js';
import { icon } from '../controls/shell-icon.js';
import { addStyles } from '../lazy.js';
import { panel } from '../lazy-parts.js';
import type { ShellStrings } from '../locales/english/shell.js';
import { FullScreen } from './full-screen.js';
import { type Host, type LauncherStatus, overlays, showsPanel } from './host.js';
import { overlayStyles } from './overlay.styles.js';
import { PageDialogs } from './page-dialogs.js';

/** The elements that have a launcher. Each launcher sits above those that came before it. */
const stack = new Set<Host>();

const rootOf = (host: Host) => host.renderRoot.querySelector<HTMLElement>('.root');

/** Puts a floating or docked panel over the page, and opens and closes it. */
export class Overlay implements ReactiveController {
  readonly #host: Host;
  readonly #fullScreen: FullScreen;
  #showedPanel?: boolean;
  #layout = '';
  #movesFocus = false;

  constructor(host: Host) {
    this.#host = host;
    this.#fullScreen = new FullScreen(host, () => overlays(host) && host.open);
    new PageDialogs(host);
    addStyles(host, overlayStyles);
    host.addController(this);
  }

  get fillsScreen(): boolean {
    return this.#fullScreen.active;
  }

  /** The button that stands for a closed panel. Pointing at it or focusing it fetches the panel. */
  renderLauncher(label: string, { isBusy, line, hasBadge }: LauncherStatus = {}) {
    const preload = () => panel.load();
    return html`<button
      class="launcher" part="launcher" aria-haspopup="dialog" @click=${this.#toggle} @pointerenter=${preload} @focus=${preload}
    >
      ${isBusy ? icon('spinner') : html`<slot name="launcher-icon">${icon('chat')}</slot>`}
      <span class="unseen">${label}</span>
      ${line}
      ${hasBadge ? html`<span class="badge"></span>` : nothing}
    </button>`;
  }

  renderCloseButton(strings: ShellStrings) {
    return html`<button class="button quiet" part="button" aria-label=${strings.close} @click=${this.#toggle}>${icon('close')}</button>`;
  }

  readonly closeOnEscape = (event: KeyboardEvent) => {
    if (event.key !== 'Escape' || isComposing(event)) return;
    event.stopPropagation();
    // Or the browser would also close the page's own dialog or popover.
    event.preventDefault();
    this.#toggle();
  };

  /** Closes a panel that hides the page. */
  uncoverPage() {
    if (this.fillsScreen) this.#toggle();
  }

  /** Opens or closes the panel for the visitor, whose focus goes along. */
  readonly #toggle = () => {
    const host = this.#host;
    host.open = !host.open;
    this.#movesFocus = true;
    // The top layer is in order of arrival, so this lifts the panel above the other elements' launchers.
    if (host.open && stack.size > 1) rootOf(host)?.hidePopover();
  };

  hostConnected() {
    window.addEventListener('resize', this.#makeRoom);
    this.#host.requestUpdate();
  }

  hostDisconnected() {
    window.removeEventListener('resize', this.#makeRoom);
    this.#layout = '';
    this.#makeRoom();
    this.#restack();
  }

  hostUpdate() {
    const host = this.#host;
    const isShown = showsPanel(host);
    // The owner's script may hide whichever of the panel and the launcher has the focus.
    if (this.#showedPanel === !isShown) {
      this.#movesFocus ||= host.contains((host.getRootNode() as Document | ShadowRoot).activeElement);
    }
    this.#showedPanel = isShown;
  }

  hostUpdated() {
    const { mode, open, isConnected } = this.#host;
    const layout = `${mode} ${open}`;
    if (!isConnected || layout === this.#layout) return;
    this.#layout = layout;
    // In the top layer no ancestor can clip or capture the panel, and the page's modal dialogs go above it.
    const root = rootOf(this.#host);
    if (overlays(this.#host) && !root?.matches(':popover-open')) root?.showPopover();
    this.#makeRoom();
    this.#restack();
    if (this.#movesFocus) this.#host.focus();
    this.#movesFocus = false;
  }

  #restack() {
    if (this.#host.isConnected && overlays(this.#host)) stack.add(this.#host);
    else stack.delete(this.#host);
    for (const [place, host] of [...stack].entries()) rootOf(host)?.style.setProperty('--_place', `${place}`);
  }

  readonly #makeRoom = () => {
    const { mode, open, isConnected, renderRoot } = this.#host;
    const docked = isConnected && mode === 'docked' && open;
    claimRoom(this, (docked && renderRoot.querySelector<HTMLElement>('.panel')?.offsetWidth) || 0);
  };
}

/** A docked panel pushes the page aside only if this much of the page is left. */
const narrowestPage = 520;
const dockedWidth = '--agent-chat-docked-width';

const widths = new Map<object, number>();
/** The page's own margin, while ours is in its place. */
let pageMargin: string | undefined;

/** Moves the page aside for the widest open docked panel. A width of 0 withdraws the claim. */
function claimRoom(claimant: object, width: number) {
  if (width && innerWidth - width >= narrowestPage) widths.set(claimant, width);
  else widths.delete(claimant);
  const { style } = document.documentElement;
  if (widths.size) {
    const room = `${Math.max(...widths.values())}px`;
    pageMargin ??= style.marginInlineEnd;
    // Important, or a reset such as `* { margin: 0 !important }` would leave the page under the panel.
    style.setProperty('margin-inline-end', room, 'important');
    style.setProperty(dockedWidth, room);
  } else if (pageMargin !== undefined) {
    style.setProperty('margin-inline-end', pageMargin);
    style.removeProperty(dockedWidth);
    pageMargin = undefined;
  }
}
