const schemes = ['http:', 'https:', 'mailto:', 'tel:'];

/** The address as the browser would read it, if its scheme is one that a link may have. */
export function safeUrl(address: string): URL | undefined {
  try {
    const url = new URL(address, document.baseURI);
    return schemes.includes(url.protocol) ? url : undefined;
  } catch {
    return undefined;
  }
}
