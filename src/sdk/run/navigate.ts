import { AgentError, messageOf } from '../errors.js';
import type { Navigation } from '../tools/context.js';
import { sleep, within } from '../waiting.js';
import type { RunContext } from './runtime.js';

const requests = new WeakSet<object>();

/** `context.navigate`. Its value is known by identity, so no data from a model or a server can pass for one. */
export function requestNavigation(url: string, result: unknown = { opened: url }): Navigation {
  const navigation = { url: String(url), result };
  const { protocol } = new URL(navigation.url, globalThis.location?.href ?? 'https://page.invalid');
  if (!/^https?:$/.test(protocol))
    throw new AgentError('invalid_url', `Cannot navigate to a ${protocol} address.`);
  requests.add(navigation);
  return navigation;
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
