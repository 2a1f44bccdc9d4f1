import { AgentError, messageOf } from '../errors.js';
import type { AgentSettings } from '../options.js';
import type { Navigation } from '../tools/context.js';
import { sleep, within } from '../waiting.js';
import type { RunContext } from './runtime.js';

const requests = new WeakSet<object>();

type Site = Pick<AgentSettings, 'navigate' | 'navigateOrigins'>;

/** Gives the address back, or throws unless it is of this page's origin or of one that the owner lists. */
export function allowedAddress(url: string, { navigateOrigins = [] }: Site): string {
  const here = new URL(globalThis.location?.href ?? 'https://page.invalid');
  const { protocol, origin } = new URL(url, here);
  if (!/^https?:$/.test(protocol))
    throw new AgentError('invalid_url', `Cannot navigate to a ${protocol} address.`);
  if (origin !== here.origin && !navigateOrigins.includes(origin))
    throw new AgentError('invalid_url', `Cannot navigate to ${origin}, which is not in navigateOrigins.`);
  return url;
}

/** `context.navigate`. Its value is known by identity, so no data from a model or a server can pass for one. */
export function requestNavigation(site: Site, url: string, result: unknown = { opened: url }): Navigation {
  const navigation = Object.freeze({ url: allowedAddress(String(url), site), result });
  requests.add(navigation);
  return navigation;
}

export function openPage(url: string, { navigate: router }: Site): unknown {
  return router ? router(url) : loadPage(url);
}

export function isNavigation(value: unknown): value is Navigation {
  return requests.has(value as object);
}

/** Opens the page that a tool asked for. Nothing starts until that page takes the run, or a wait ends. */
export async function navigate(context: RunContext): Promise<void> {
  const { navigation } = context.run();
  const { navigate: router, recovery } = context.settings();
  const { signal } = context;
  if (!navigation || !(await context.commit({ type: 'navigation-started' }))) return;
  try {
    if (router) await within(router(navigation.url), { timeoutMs: recovery.toolWaitMs, signal });
    else if (loadPage(navigation.url)) await sleep(recovery.toolWaitMs, signal);
  } catch (error) {
    await context.commit({ type: 'navigation-ended' });
    throw new AgentError('navigation_failed', `Could not open ${navigation.url}: ${messageOf(error)}`);
  }
  await context.commit({ type: 'navigation-ended' });
}

/** Returns whether this page is about to go. A change of hash alone keeps it. */
function loadPage(url: string): boolean {
  if (!globalThis.location?.assign) throw new Error('there is no page here; set the navigate option.');
  const { href } = new URL(url, location.href);
  const staysHere = href.includes('#') && href.split('#')[0] === location.href.split('#')[0];
  location.assign(href);
  return !staysHere;
}
