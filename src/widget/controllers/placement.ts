import type { LitElement, ReactiveController } from 'lit';
import { claimRoom } from './page-room.js';
import { recall, remember } from './tab-memory.js';

type Host = LitElement & { mode: string; open: boolean };

/** The elements that have a launcher. Each launcher sits above those that came before it. */
const stack = new Set<Host>();

const rootOf = (host: Host) => host.renderRoot.querySelector<HTMLElement>('.root');

/** Puts a floating or docked panel over the page, and keeps it open or closed across page loads. */
export class Placement implements ReactiveController {
  readonly #host: Host;
  readonly #readName: () => string | undefined;
  #wasOpen?: boolean;
  #layout = '';
  #movesFocus = false;

  constructor(host: Host, readName: () => string | undefined) {
    this.#host = host;
    this.#readName = readName;
    host.addController(this);
  }

  /** Whether the panel has a launcher and can be closed. */
  get overlays(): boolean {
    return this.#host.mode === 'floating' || this.#host.mode === 'docked';
  }

  /** Opens or closes the panel for the visitor, whose focus goes along. */
  readonly toggle = () => {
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
    if (this.#wasOpen === host.open) return;
    const key = `open:${this.#readName()}`;
    if (this.overlays && this.#wasOpen === undefined) host.open = (recall(key) ?? `${host.open}`) === 'true';
    else if (this.overlays) {
      remember(key, `${host.open}`);
      // The owner's script may hide whichever of the two has the focus.
      this.#movesFocus ||= host.contains((host.getRootNode() as Document | ShadowRoot).activeElement);
    }
    this.#wasOpen = host.open;
  }

  hostUpdated() {
    const { mode, open, isConnected } = this.#host;
    const layout = `${mode} ${open}`;
    if (!isConnected || layout === this.#layout) return;
    this.#layout = layout;
    // In the top layer no ancestor can clip or capture the panel, and the page's modal dialogs go above it.
    const root = rootOf(this.#host);
    if (this.overlays && !root?.matches(':popover-open')) root?.showPopover();
    this.#makeRoom();
    this.#restack();
    if (this.#movesFocus) this.#host.focus();
    this.#movesFocus = false;
  }

  #restack() {
    if (this.#host.isConnected && this.overlays) stack.add(this.#host);
    else stack.delete(this.#host);
    for (const [place, host] of [...stack].entries()) rootOf(host)?.style.setProperty('--_place', `${place}`);
  }

  readonly #makeRoom = () => {
    const { mode, open, isConnected, renderRoot } = this.#host;
    const docked = isConnected && mode === 'docked' && open;
    claimRoom(this, (docked && renderRoot.querySelector<HTMLElement>('.panel')?.offsetWidth) || 0);
  };
}
