import { AgentError } from '../base/errors.js';
import type { AgentSettings } from './options.js';

export type NavigationSettings = Pick<AgentSettings, 'navigate' | 'navigateOrigins'>;

/** Returns the address, or throws unless its origin is the page's own or is in `navigateOrigins`. */
export function allowedAddress(url: string, { navigateOrigins = [] }: NavigationSettings): string {
  const here = new URL(globalThis.location?.href ?? 'https://page.invalid');
  const { protocol, origin } = new URL(url, here);
  if (!/^https?:$/.test(protocol))
    throw new AgentError('invalid_url', `Cannot navigate to a ${protocol} address.`);
  if (origin !== here.origin && !navigateOrigins.includes(origin))
    throw new AgentError('invalid_url', `Cannot navigate to ${origin}, which is not in navigateOrigins.`);
  return url;
}

/** Returns whether this page is about to unload. It is not if only the hash changes. */
export function loadPage(url: string): boolean {
  if (!globalThis.location?.assign) throw new Error('there is no page here; set the navigate option.');
  const { href } = new URL(url, location.href);
  const staysHere = href.includes('#') && href.split('#')[0] === location.href.split('#')[0];
  location.assign(href);
  return !staysHere;
}
