import { css, html } from 'lit';
import { icon } from '../controls/icon.js';
import type { WidgetElement } from '../controls/widget-element.js';
import { addStyles } from '../lazy.js';
import type { Strings } from '../locales/english.js';
import { link, safeUrl } from './safe-url.js';

const styles = css`
  .image { display: inline-block; max-width: 100%; margin-block: 2px; vertical-align: middle; }
  img { display: block; max-width: 100%; max-height: 24em; border-radius: calc(var(--_radius) * 0.55); }
  .offer {
    display: flex; align-items: center; gap: 10px; padding: 8px 12px; text-align: start; line-height: 1.35;
    overflow-wrap: anywhere; border: 1px solid var(--_line); border-radius: calc(var(--_radius) * 0.55);
  }
  button.offer:hover { background: var(--_surface); }
  .offer svg { width: 20px; height: 20px; color: var(--_muted); }
  .offer .name { display: block; font-weight: 550; }
`;

/** The images of one answer. An image's address can carry data out, so each is fetched only on a press or from an allowed origin. */
export class Images {
  /** Changes whenever an image should be drawn differently. */
  version = 0;

  readonly #states = new Map<string, 'asked' | 'failed'>();

  constructor(private readonly host: WidgetElement) {
    addStyles(host, styles);
  }

  render(address: string, description: string) {
    const { strings } = this.host;
    const url = safeUrl(address);
    const name = description.trim() || strings.answerImage;
    if (!address || !url?.protocol.startsWith('http')) return name;
    return html`<span class="image" tabindex="-1">${this.#renderContent(url, name, strings)}</span>`;
  }

  #renderContent(url: URL, name: string, strings: Strings) {
    const state = this.#states.get(url.href);
    const offer = (action: unknown) =>
      html`${icon('image')}<span><span class="name">${name}</span> <span class="muted">${action}</span></span>`;
    if (state === 'failed')
      return html`<span class="offer">${offer(link(url, strings.imageFailed(url.host)))}</span>`;
    const allows = (origin: string) => URL.canParse(origin) && new URL(origin).origin === url.origin;
    if (state || this.host.setup.imageOrigins.some(allows)) {
      // The policy is set before the address, which starts the request.
      return html`<img referrerpolicy="no-referrer" alt=${name} src=${url.href} @error=${() => this.#set(url, 'failed')} />`;
    }
    const ask = ({ currentTarget }: Event) => {
      (currentTarget as Element).parentElement?.focus({ preventScroll: true });
      this.#set(url, 'asked');
    };
    return html`<button class="offer" title=${url.href} @click=${ask}>${offer(strings.loadImage(url.host))}</button>`;
  }

  #set(url: URL, state: 'asked' | 'failed') {
    this.#states.set(url.href, state);
    this.version++;
    this.host.requestUpdate();
  }
}
