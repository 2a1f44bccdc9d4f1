import type { ReactiveController } from 'lit';
import { overlay } from '../lazy-parts.js';
import { recall, remember } from '../session/tab-storage.js';
import { type Host, overlays } from './host.js';
import type { Overlay } from './overlay.js';

/** Fetches the code of a floating or docked panel, and keeps the panel open or closed across page loads. */
export class Placement implements ReactiveController {
  /** Made when first needed, and kept if the panel goes back into the page. */
  overlay?: Overlay;

  #wasOpen?: boolean;
  #wasInline = false;

  constructor(
    private readonly host: Host,
    private readonly readName: () => string | undefined,
    private readonly isBusy: () => boolean | undefined,
  ) {
    host.addController(this);
  }

  hostUpdate() {
    const { host } = this;
    if (overlays(host)) {
      const key = `open:${this.readName()}`;
      // A page may change the mode as its window narrows, which must not close a panel that is in use.
      if (this.#wasInline && (host.shadowRoot?.activeElement || this.isBusy())) host.open = true;
      if (this.#wasOpen === undefined) host.open = (recall(key) ?? `${host.open}`) === 'true';
      else if (this.#wasOpen !== host.open) remember(key, `${host.open}`);
      const code = overlay.use(host);
      if (code) this.overlay ??= new code.Overlay(host);
    }
    this.#wasOpen = host.open;
    this.#wasInline = !overlays(host);
  }

  /** Focuses a launcher that is still on its way, unless the visitor has moved on by then. */
  async focusOnArrival() {
    const focused = document.activeElement;
    if ((await overlay.load()) && focused === document.activeElement) this.host.focus();
  }
}
