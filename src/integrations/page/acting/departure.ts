import { pause } from '../../../sdk/base/waiting.js';
import { settle } from '../controls/index.js';

// A press may unload the page before its outcome is stored. The next page then learns of it from a marker.

const markerKey = 'agent-chat:acted';
/** How long a page that has begun to unload is waited for. It may never go: the answer can be a download, or empty. */
export const departureMs = 20_000;

/** Synchronous, so that it is stored before the page can go. Without storage the outcome stays unknown, and the visitor is asked. */
export function markActed(key: string): void {
  try {
    sessionStorage.setItem(markerKey, key);
  } catch {}
}

export function hasActed(key: string): boolean {
  try {
    return sessionStorage.getItem(markerKey) === key;
  } catch {
    return false;
  }
}

/** Whether a click or a submit that nobody cancelled loads another page in this tab. Safari on iOS has no `beforeunload`. */
function loadsPage(event: Event, path: EventTarget[]): boolean {
  if (event.defaultPrevented) return false;
  const source = path.find(
    (node) => node instanceof (event.type === 'submit' ? HTMLFormElement : HTMLAnchorElement),
  );
  if (!(source instanceof Element) || !/^(_self|_top|_parent)?$/.test(source.getAttribute('target') ?? ''))
    return false;
  if (!(source instanceof HTMLAnchorElement))
    return (
      !source.matches('[method=dialog i]') &&
      !(event as SubmitEvent).submitter?.matches('[formmethod=dialog i], [formtarget]')
    );
  const isHere = source.href.includes('#') && source.href.split('#')[0] === location.href.split('#')[0];
  return /^https?:/.test(source.href) && !isHere && !source.hasAttribute('download');
}

/** Watches, from before a write until `signal` aborts, for the page to start unloading. */
export function watchDeparture(signal: AbortSignal) {
  let isUnloading = false;
  let isIntercepted = false;
  const events: [Event, EventTarget[]][] = [];
  addEventListener(
    'beforeunload',
    () => {
      isUnloading = true;
    },
    { signal },
  );
  for (const type of ['click', 'submit'])
    addEventListener(type, (event) => events.push([event, event.composedPath()]), { capture: true, signal });
  // A router may take over a navigation that nobody cancelled.
  (globalThis as { navigation?: EventTarget }).navigation?.addEventListener(
    'currententrychange',
    () => {
      isIntercepted = true;
    },
    { signal },
  );
  const isLeaving = (): boolean =>
    isUnloading || (!isIntercepted && events.some(([event, path]) => loadsPage(event, path)));

  return {
    isLeaving,
    /** Resolves to true once the page is quiet, and to false if it began to unload and is still here. If it goes, never. */
    async settled(): Promise<boolean> {
      await settle(signal);
      if (!isLeaving()) return true;
      await pause(departureMs, signal);
      return false;
    },
  };
}
