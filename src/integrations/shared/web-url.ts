/** An http or https address with no credentials in it, or nothing. By default it is relative to the page. */
export function webUrl(
  address: unknown,
  base: string | undefined = globalThis.document?.baseURI ?? globalThis.location?.href,
): URL | undefined {
  if (!address || !(typeof address === 'string' || address instanceof URL)) return undefined;
  try {
    const url = new URL(address, base);
    return /^https?:$/.test(url.protocol) && !url.username && !url.password ? url : undefined;
  } catch {
    return undefined;
  }
}
