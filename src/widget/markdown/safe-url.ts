import { html, nothing } from 'lit';

const schemes = ['http:', 'https:', 'mailto:', 'tel:'];

/** The address as the browser would read it, if its scheme is one that a link may have. */
export function safeUrl(address: string): URL | undefined {
  // A browser would read a backslash as a slash, and so "/\host" as another site.
  const escaped = address.replaceAll('\\', '%5C');
  const url = URL.canParse(escaped, document.baseURI) ? new URL(escaped, document.baseURI) : undefined;
  return url && schemes.includes(url.protocol) ? url : undefined;
}

/** A link whose tooltip says where it leads, or just the content if there is no safe address. */
export function link(url: URL | undefined, content: unknown, title?: string | null) {
  if (!url) return content;
  const { href } = url;
  const target = url.host && url.origin !== location.origin ? '_blank' : nothing;
  return html`<a class="link" href=${href} title=${title ? `${href}\n${title}` : href} target=${target} rel="noopener noreferrer">${content}</a>`;
}
