import { html, nothing } from 'lit';

const schemes = ['http:', 'https:', 'mailto:', 'tel:'];

/** The address as the browser would read it, if its scheme is one that a link may have. */
export function safeUrl(address: string): URL | undefined {
  try {
    // A browser would read a backslash as a slash, and so "/\host" as another site.
    const url = new URL(address.replaceAll('\\', '%5C'), document.baseURI);
    return schemes.includes(url.protocol) ? url : undefined;
  } catch {
    return undefined;
  }
}

/** A link whose tooltip says where it leads, or just the content if there is no safe address. */
export function link(url: URL | undefined, content: unknown, title?: string | null) {
  if (!url) return content;
  const { href } = url;
  const target = url.host && url.origin !== location.origin ? '_blank' : nothing;
  return html`<a class="link" href=${href} title=${title ? `${href}\n${title}` : href} target=${target} rel="noopener noreferrer">${content}</a>`;
}

/** A name such as `invoice.pdf`, for which a router has no page. */
const fileName = /\.(?!html?$|php$|aspx?$|jsp$)[a-z]\w{1,3}$/i;

/** The page of this site that a plain click on a `link` asks for, as a router takes it. */
export function siteAddress(event: MouseEvent): string | undefined {
  if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey)
    return undefined;
  const anchor = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
  if (!anchor?.matches('.link') || anchor.origin !== location.origin || fileName.test(anchor.pathname))
    return undefined;
  // Without its origin, a path that starts with two slashes would name another site.
  return anchor.pathname.startsWith('//') ? anchor.href : anchor.pathname + anchor.search + anchor.hash;
}
