import { html, type LitElement, nothing, type ReactiveController } from 'lit';
import { isComposing } from '../composer/text-keys.js';
import { icon } from '../controls/shell-icon.js';
import { firstListeners } from '../element/input-isolation.js';
import { addStyles } from '../lazy.js';
import { panel } from '../lazy-parts.js';
import type { ShellStrings } from '../locales/shell-english.js';
import { type Host, type LauncherStatus, overlays, showsPanel } from './host.js';
import { overlayStyles, smallScreen } from './overlay.styles.js';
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

  /** Opens or closes the panel at the visitor's request, and moves the focus with it. */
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

/** While a panel covers the page, keeps Tab inside it and keeps it clear of the on-screen keyboard. */
class FullScreen implements ReactiveController {
  readonly #host: LitElement;
  readonly #isOpen: () => boolean;
  #screen?: MediaQueryList;
  #listening?: AbortController;

  constructor(host: LitElement, isOpen: () => boolean) {
    this.#host = host;
    this.#isOpen = isOpen;
    host.addController(this);
  }

  get active(): boolean {
    return this.#isOpen() && Boolean(this.#screen?.matches);
  }

  hostConnected() {
    this.#listening = new AbortController();
    const { signal } = this.#listening;
    this.#screen = matchMedia(smallScreen);
    this.#screen.addEventListener('change', () => this.#host.requestUpdate(), { signal });
    firstListeners.add(this.#keepTabInside);
    for (const type of ['resize', 'scroll'])
      window.visualViewport?.addEventListener(type, this.#fit, { signal });
  }

  hostDisconnected() {
    this.#listening?.abort();
    firstListeners.delete(this.#keepTabInside);
  }

  /** A phone's keyboard shrinks only the visual viewport. So does a pinch, which must be left to magnify. */
  readonly #fit = () => {
    const view = window.visualViewport;
    const style = this.#host.renderRoot.querySelector<HTMLElement>('.root')?.style;
    const isCovered = view && Math.abs(view.scale - 1) < 0.01 && innerHeight - view.height > 1;
    style?.setProperty('--_view-top', isCovered ? `${view.offsetTop}px` : '');
    style?.setProperty('--_view-height', isCovered ? `${view.height}px` : '');
  };

  readonly #keepTabInside = (event: Event) => {
    if (!(event instanceof KeyboardEvent) || event.type !== 'keydown') return;
    const panel = event.key === 'Tab' && this.active && this.#host.renderRoot.querySelector('.panel');
    if (!panel) return;
    const path = event.composedPath();
    const isInside = path.includes(panel);
    // What is above the panel keeps its own keys: the page's modal dialog, or another element's panel.
    const isAbove = (node: EventTarget) =>
      node instanceof Element && node.matches(':modal, [aria-modal="true"]');
    if (!isInside && path.some(isAbove)) return;
    const stops = tabStops(panel);
    if (event.shiftKey) stops.reverse();
    if (!stops.length || (isInside && path[0] !== stops.at(-1))) return;
    event.preventDefault();
    stops[0]?.focus();
  };
}

/** What Tab reaches within an element, in order, through shadow roots and slots. */
function tabStops(element: Element): HTMLElement[] {
  const assigned = element instanceof HTMLSlotElement ? element.assignedElements() : [];
  const inner = (assigned.length ? assigned : [...(element.shadowRoot ?? element).children]).flatMap(
    tabStops,
  );
  const isStop =
    element instanceof HTMLElement &&
    element.tabIndex >= 0 &&
    !element.matches(':disabled, a:not([href])') &&
    element.checkVisibility({ visibilityProperty: true });
  return isStop ? [element, ...inner] : inner;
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
