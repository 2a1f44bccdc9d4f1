import type { ReactiveController } from 'lit';
import { firstListeners } from '../element/input-isolation.js';
import { type Host, overlays } from './host.js';

/** No server writes this attribute, so a page that is morphed to match the server's HTML loses it. */
const placed = 'data-placed';

function covers(element: Element | null, { clientX: x, clientY: y }: MouseEvent): boolean {
  const box = element?.getBoundingClientRect();
  return Boolean(box && x > box.left && x < box.right && y > box.top && y < box.bottom);
}

/**
 * Keeps a floating or docked panel usable beside a page's dialog. An inert ancestor or a modal `<dialog>` disables
 * everything but a later modal dialog. So a press on the panel then moves it into one, until the next press on the page.
 */
export class PageDialogs implements ReactiveController {
  readonly #observer = new MutationObserver(() => this.#restoreAttributes());
  #wasOpen: boolean;
  #lift?: HTMLDialogElement;
  /** Whether the press under way began on something inert, so that its click has to be replayed. */
  #owesClick = false;

  constructor(private readonly host: Host) {
    this.#wasOpen = host.open;
    host.addController(this);
  }

  hostConnected() {
    this.#observer.observe(this.host, { attributeFilter: ['inert', 'aria-hidden', placed] });
    firstListeners.add(this.#onInput);
  }

  hostDisconnected() {
    this.#observer.disconnect();
    firstListeners.delete(this.#onInput);
    this.#lower();
  }

  hostUpdated() {
    const { host } = this;
    if (this.#wasOpen && !host.open) this.#lower();
    this.#wasOpen = host.open;
    this.#restoreAttributes();
  }

  #restoreAttributes() {
    const { host } = this;
    if (!overlays(host)) return;
    // A dialog's library puts these on every other child of the body.
    host.removeAttribute('inert');
    host.removeAttribute('aria-hidden');
    if (host.hasAttribute(placed)) return;
    host.setAttribute(placed, '');
    host.open = this.#wasOpen;
  }

  get #root() {
    return this.host.renderRoot.querySelector('.root') as HTMLElement;
  }

  readonly #onInput = (event: Event) => {
    if (!(event instanceof MouseEvent) || !overlays(this.host)) return;
    if (event.type === 'pointerdown' || event.type === 'wheel') {
      const hasSwitched = this.#switchFor(event);
      this.#owesClick = hasSwitched && event.type === 'pointerdown';
      if (!hasSwitched) return;
    } else if (!this.#owesClick || (event.type === 'click' && !event.detail)) return;
    // The rest of that press would land on a backdrop.
    event.stopImmediatePropagation();
    if (event.type === 'mousedown' || event.type === 'click') event.preventDefault();
    if (event.type !== 'click') return;
    this.#owesClick = false;
    pressAt(event);
  };

  /** Enables whichever of the panel and the page the pointer is over. Returns whether that changed anything. */
  #switchFor(event: MouseEvent): boolean {
    const path = event.composedPath().filter((node) => node instanceof Element);
    const [target] = path;
    if (!target) return false;
    if (target === this.#lift) return this.#lower();
    const isBackdrop = target.matches('dialog:modal') && !covers(target, event);
    const isCutOff =
      isBackdrop || (this.host.closest('[inert]') && !path.some((node) => node.matches('dialog:modal')));
    const shown = isCutOff && this.#root.querySelector('.launcher, .panel:not([hidden])');
    if (!shown || !covers(shown, event)) return false;
    this.#lower();
    const lift = Object.assign(document.createElement('dialog'), {
      className: 'lift',
      onclose: () => lift === this.#lift && this.#lower(),
    });
    const root = this.#root;
    this.#lift = lift;
    root.before(lift);
    lift.append(root);
    lift.showModal();
    root.showPopover();
    return true;
  }

  #lower(): boolean {
    const lift = this.#lift;
    if (!lift) return false;
    const root = this.#root;
    this.#lift = undefined;
    lift.close();
    lift.replaceWith(root);
    if (root.isConnected && root.popover) root.showPopover();
    return true;
  }
}

/** Focuses and clicks what is now under the pointer. */
function pressAt({ clientX, clientY }: MouseEvent) {
  let control: HTMLElement | null | undefined;
  for (let tree: DocumentOrShadowRoot | null | undefined = document; tree; ) {
    const found: Element | null = tree.elementFromPoint(clientX, clientY);
    control =
      found?.closest<HTMLElement>(
        'a, button, input, textarea, select, summary, label, [tabindex], [contenteditable]',
      ) ?? control;
    tree = found?.shadowRoot === tree ? null : found?.shadowRoot;
  }
  control?.focus({ preventScroll: true });
  control?.click();
}
