import type { LitElement, ReactiveController } from 'lit';
import { overlay } from '../lazy-parts.js';
import type { PanelElement } from '../panel/panel.js';
import { isBusy } from '../session/activity.js';
import { recall, remember } from '../session/tab-storage.js';
import type { Overlay } from './overlay.js';

export type Host = LitElement & { mode: string; open: boolean };

/** Whether the panel has a launcher and can be closed. */
export const overlays = ({ mode }: Host) => mode === 'floating' || mode === 'docked';

/** Fetches what a floating or docked panel needs, and keeps it open or closed across page loads. */
export class Placement implements ReactiveController {
  /** Made when first needed, and kept if the panel goes back into the page. */
  overlay?: Overlay;

  readonly #host: Host;
  readonly #readName: () => string | undefined;
  #wasOpen?: boolean;
  #wasInline = false;

  constructor(host: Host, readName: () => string | undefined) {
    this.#host = host;
    this.#readName = readName;
    host.addController(this);
  }

  hostUpdate() {
    const host = this.#host;
    if (overlays(host)) {
      const key = `open:${this.#readName()}`;
      if (this.#wasInline && this.#isInUse) host.open = true;
      if (this.#wasOpen === undefined) host.open = (recall(key) ?? `${host.open}`) === 'true';
      else if (this.#wasOpen !== host.open) remember(key, `${host.open}`);
      const code = overlay.use(host);
      if (code) this.overlay ??= new code.Overlay(host);
    }
    this.#wasOpen = host.open;
    this.#wasInline = !overlays(host);
  }

  /** A page may change the mode as its window narrows, which must not take the panel from under the visitor. */
  get #isInUse(): boolean {
    const panel = this.#host.renderRoot.querySelector<PanelElement>('.panel');
    return Boolean(panel && (this.#host.shadowRoot?.activeElement || isBusy(panel.state)));
  }

  /** Focuses a launcher that is still on its way, unless the visitor has moved on by then. */
  async focusOnArrival() {
    const focused = document.activeElement;
    if ((await overlay.load()) && focused === document.activeElement) this.#host.focus();
  }
}
