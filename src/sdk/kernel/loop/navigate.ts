import { allowedAddress, loadPage, type NavigationSettings } from '../../api/navigation.js';
import { messageOf } from '../../base/errors.js';
import { sleep, until } from '../../base/waiting.js';
import type { Navigation } from '../../tools/context.js';
import type { Run } from '../fold/conversation.js';
import { askOwner } from '../gate/validate-call.js';
import { afterChanges, currentPage, pathOf, pollFor } from './page.js';
import type { RunContext } from './runtime.js';

const requests = new WeakSet<object>();

/** How long after its address a page may take to bring its tools. */
const swapMs = 500;

/** `context.navigate`. Its value is known by identity, so no data from a model or a server can pass for one. */
export function requestNavigation(
  site: NavigationSettings,
  url: string,
  result: unknown = { opened: url },
): Navigation {
  const navigation = Object.freeze({ url: allowedAddress(String(url), site), result });
  requests.add(navigation);
  return navigation;
}

export function isNavigation(value: unknown): value is Navigation {
  return requests.has(value as object);
}

/** Opens the page that a tool asked for. Nothing starts until it is open. If it does not open, the run fails. */
export async function navigate(context: RunContext): Promise<unknown> {
  const { navigation } = context.run();
  if (!navigation) return;
  const { url } = navigation;
  if (!hasArrived(context, navigation)) {
    if (!(await context.commit({ type: 'navigation-started' }))) return;
    try {
      if (!(await open(context, allowedAddress(url, context.settings()))))
        throw new Error('the page did not change.');
    } catch (cause) {
      const error = { code: 'navigation_failed', message: `Could not open ${url}: ${messageOf(cause)}` };
      const { driver } = context.run();
      return context.commit([
        { type: 'navigation-failed', error },
        { type: 'run-ended', driver, status: 'failed', reason: error.code, error },
      ]);
    }
  }
  return context.commit({ type: 'navigation-ended' });
}

/** Whether this page is the one that an earlier driver set out for. Its server may have sent it to another address. */
function hasArrived({ tab }: RunContext, { url, started }: NonNullable<Run['navigation']>): boolean {
  if (!started) return false;
  if (!globalThis.location || isAt(url)) return true;
  const [load] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  const wasReloaded = load?.type === 'reload' && performance.timeOrigin >= started.at;
  return !!tab.departureOf(started.by) && !wasReloaded;
}

function isAt(url: string): boolean {
  const { origin, search } = new URL(url, location.href);
  return origin === location.origin && pathOf(url) === pathOf(location.href) && search === location.search;
}

/** Resolves to whether the page is open. After a page load it never does, since the next page takes the run. */
async function open(context: RunContext, url: string): Promise<boolean> {
  const { navigate: router, limits } = context.settings();
  if (!router) return !loadPage(url) || sleep(limits.toolTimeoutMs, context.signal).then(() => false);
  const snapshot = (): string => JSON.stringify([globalThis.location?.href, currentPage(context.tools)]);
  const before = snapshot();
  const toolsBefore = new Set(context.tools.definitions());
  const returned = router(url);
  const outcome = await askOwner(context, () => returned);
  // Vue's router resolves to an error when a guard refuses, and also when it is there already.
  if (outcome instanceof Error && !(globalThis.location && isAt(url))) throw outcome;
  if (outcome === false) return false;
  const hasAnswered = outcome === true || typeof Object(returned).then === 'function';
  if (hasAnswered || !globalThis.location) return true;
  if (!(await pollFor(context, () => isAt(url) || snapshot() !== before))) return false;
  // A router that swaps the page changes the address first, while the old page's tools are still there.
  const { tools, signal } = context;
  const hasNewTool = (): boolean => tools.definitions().some((tool) => !toolsBefore.has(tool));
  await until(hasNewTool, afterChanges(tools), { timeoutMs: swapMs, signal });
  return true;
}
