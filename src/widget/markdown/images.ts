import { html, type ReactiveControllerHost } from 'lit';
import { icon } from '../components/icon.js';
import type { Strings } from '../locales/english.js';
import { link, safeUrl } from './safe-url.js';

/** The images of one answer. Fetching one sends its address, and any data put in it, so each waits for leave. */
export class Images {
  /** Changes whenever an image should be drawn differently. */
  version = 0;
  /** The owner's allowed origins, as written. */
  origins: readonly string[] = [];

  readonly #host: ReactiveControllerHost;
  readonly #states = new Map<string, 'asked' | 'failed'>();

  constructor(host: ReactiveControllerHost) {
    this.#host = host;
  }

  render(address: string, description: string, strings: Strings) {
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
    if (state || this.origins.some((origin) => originOf(origin) === url.origin)) {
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
    this.#host.requestUpdate();
  }
}

function originOf(address: string): string | undefined {
  try {
    return new URL(address).origin;
  } catch {
    return undefined;
  }
}
