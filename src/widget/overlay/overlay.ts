import { html, type ReactiveController } from 'lit';
import { isComposing } from '../composer/text-keys.js';
import { icon } from '../controls/icon.js';
import type { Shell } from '../element/shell.js';
import { addStyles } from '../lazy.js';
import type { Strings } from '../locales/english.js';
import { FullScreen } from './full-screen.js';
import { renderLauncher } from './launcher.js';
import { overlayStyles } from './overlay.styles.js';
import { KeepUsable } from './page-dialogs.js';
import { claimRoom } from './page-room.js';
import { type Host, overlays } from './placement.js';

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
    new KeepUsable(host);
    addStyles(host, overlayStyles);
    host.addController(this);
  }

  get fillsScreen(): boolean {
    return this.#fullScreen.active;
  }

  renderLauncher(shell: Shell) {
    return renderLauncher(shell, this.#toggle);
  }

  renderCloseButton(strings: Strings) {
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
    const showsPanel = host.open || !overlays(host);
    // The owner's script may hide whichever of the panel and the launcher has the focus.
    if (this.#showedPanel === !showsPanel) {
      this.#movesFocus ||= host.contains((host.getRootNode() as Document | ShadowRoot).activeElement);
    }
    this.#showedPanel = showsPanel;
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
