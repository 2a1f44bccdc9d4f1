import type { LitElement, ReactiveController } from 'lit';
import { recall, remember } from './tab-memory.js';

type Host = LitElement & { mode: string; open: boolean; name?: string };

/** A docked panel pushes the page aside only if this much of the page is left. */
const narrowestPage = 520;
const dockedWidth = '--agent-chat-docked-width';

/** Puts a floating or docked panel over the page, and keeps it open or closed across page loads. */
export class Placement implements ReactiveController {
  readonly #host: Host;
  #wasOpen?: boolean;
  #layout = '';
  /** The page's own margin, while ours is in its place. */
  #pageMargin?: string;

  constructor(host: Host) {
    this.#host = host;
    host.addController(this);
  }

  /** Whether the panel has a launcher and can be closed. */
  get overlays(): boolean {
    return this.#host.mode === 'floating' || this.#host.mode === 'docked';
  }

  hostConnected() {
    window.addEventListener('resize', this.#makeRoom);
    this.#host.requestUpdate();
  }

  hostDisconnected() {
    window.removeEventListener('resize', this.#makeRoom);
    this.#layout = '';
    this.#makeRoom();
  }

  hostUpdate() {
    const host = this.#host;
    const key = `open:${host.name ?? ''}`;
    if (this.overlays && this.#wasOpen === undefined) host.open = (recall(key) ?? `${host.open}`) === 'true';
    else if (this.overlays && this.#wasOpen !== host.open) remember(key, `${host.open}`);
    this.#wasOpen = host.open;
  }

  hostUpdated() {
    const { mode, open, isConnected, renderRoot } = this.#host;
    const layout = `${mode} ${open}`;
    if (!isConnected || layout === this.#layout) return;
    this.#layout = layout;
    // In the top layer no ancestor can clip or capture the panel, and the page's modal dialogs go above it.
    const root = renderRoot.querySelector<HTMLElement>('[popover]');
    if (root && !root.matches(':popover-open')) root.showPopover();
    this.#makeRoom();
  }

  readonly #makeRoom = () => {
    const { mode, open, isConnected, renderRoot } = this.#host;
    const { style } = document.documentElement;
    const docked = isConnected && mode === 'docked' && open;
    const width = (docked && renderRoot.querySelector<HTMLElement>('.panel')?.offsetWidth) || 0;
    if (width && innerWidth - width >= narrowestPage) {
      this.#pageMargin ??= style.marginInlineEnd;
      style.marginInlineEnd = `${width}px`;
      style.setProperty(dockedWidth, `${width}px`);
    } else if (this.#pageMargin !== undefined) {
      style.marginInlineEnd = this.#pageMargin;
      style.removeProperty(dockedWidth);
      this.#pageMargin = undefined;
    }
  };
}
