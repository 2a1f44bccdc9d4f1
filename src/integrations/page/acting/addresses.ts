import { ToolError } from '../../../sdk/index.js';
import { flatQuery } from '../controls/index.js';

const hashPrefix = (): string | undefined => /^#!?(?=\/)/.exec(location.hash)?.[0];

/** The page of this site that an address means. Under a hash router, `/orders` is a route unless a link leads to that path. */
export function resolvePage(given: string): URL {
  const url = URL.parse(given, location.href);
  // A path that starts with two slashes would be another host to a router.
  if (
    url?.origin !== location.origin ||
    !/^https?:$/.test(url.protocol) ||
    url.username ||
    url.password ||
    url.pathname.startsWith('//')
  )
    throw new ToolError('Only pages of this site can be opened. Give a path, such as /orders.');
  if (given.includes('(hidden)'))
    throw new ToolError('Part of that address is hidden. Press its link instead.');
  const prefix = hashPrefix();
  if (!prefix || !given.startsWith('/') || given.includes('#')) return url;
  const isLinked = flatQuery(document, 'a[href]').some(
    (link) => (link as HTMLAnchorElement).href === url.href,
  );
  return isLinked ? url : new URL(`${prefix}${url.pathname}${url.search}`, location.href);
}

/** What a router or `location.assign` is given. */
export function addressFor({ pathname, search, hash }: URL): string {
  const isSameDocument = hash && pathname === location.pathname && search === location.search;
  return isSameDocument ? hash : pathname + search + hash;
}

/** `*` stands for plain letters and digits, so that no encoding, dot segment or query can ride in on it. */
function patternOf(path: string): RegExp {
  const pieces = encodeURI(path).replaceAll('%25', '%').split('*');
  return new RegExp(`^${pieces.map((piece) => piece.replace(/[^\w/]/g, '\\$&')).join('[\\w-]+')}$`);
}

/** Whether the owner has listed this very address. A query or a fragment counts only if it is listed too. */
export function isListed(url: URL, paths: readonly string[]): boolean {
  const address = addressFor(url);
  const forms = [url.pathname + url.search + url.hash, address];
  if (hashPrefix() && /^#!?\//.test(address)) forms.push(address.replace(/^#!?/, ''));
  return paths.some((path) => forms.some((form) => patternOf(path).test(form)));
}
