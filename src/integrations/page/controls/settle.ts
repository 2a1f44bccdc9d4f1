import { nextTask, pause } from '../../../sdk/base/waiting.js';
import { isRendered } from './appearance.js';
import { flatQuery } from './flat-tree.js';

const quietMs = 300;
/** A page that never stops changing, such as one with a ticker, is given this long after it was last busy. */
const restlessMs = 1500;
const longestMs = 8000;
const pollMs = 25;

/**
 * Resolves to the first truthy result of `check`, or to undefined when the time is up. It uses no animation
 * frames, which stop in a background tab, and no chain of timers, which is slowed to one a minute there.
 */
export async function waitFor<T>(
  check: () => T,
  timeoutMs: number,
  signal?: AbortSignal,
): Promise<T | undefined> {
  const deadline = performance.now() + timeoutMs;
  for (let turn = 0; ; turn++) {
    await nextTask();
    signal?.throwIfAborted();
    const result = check();
    if (result) return result;
    // A render takes a few tasks, and a timer in a background tab takes a second.
    if (turn < 4) continue;
    if (performance.now() >= deadline) return undefined;
    await pause(pollMs, signal);
  }
}

/** A progress bar with a value is a figure, such as a quota, and not a sign of loading. */
const loading = '[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:not([value])';

/** Indicators that outlasted a whole wait, so that each delays the agent only once. */
const endless = new WeakSet<Element>();

const indicators = (): Element[] =>
  flatQuery(document, loading).filter((element) => isRendered(element) && !endless.has(element));

export const isLoading = (): boolean => indicators().length > 0;

function isMoving(animation: Animation): boolean {
  const remainingMs = Number(animation.effect?.getComputedTiming().endTime) - Number(animation.currentTime);
  return animation.playState === 'running' && animation.id !== 'agent-chat' && remainingMs < 1000;
}

/** A framework may render a new view for a long time before it changes the page. Tasks then wait behind its slices. */
async function isWorking(): Promise<boolean> {
  const waits: number[] = [];
  for (let count = 0; count < 5; count++) {
    const start = performance.now();
    await nextTask();
    waits.push(performance.now() - start);
  }
  return waits.filter((waitMs) => waitMs > 3).length > 2;
}

/** Resolves once the page has not changed, loaded or moved for a moment, and after 8 seconds at the latest. */
export async function settle(signal?: AbortSignal): Promise<void> {
  let changedAt = performance.now();
  let busyAt = changedAt;
  const observer = new MutationObserver((records) => {
    if (records.some(({ target }) => !(target as Element).closest?.('agent-chat, [data-agent-mark]')))
      changedAt = performance.now();
  });
  const roots = new Set<Document | ShadowRoot>();
  const isBusy = (): boolean => {
    const elements = flatQuery(document, '*');
    for (const root of [document, ...elements.flatMap(({ shadowRoot }) => shadowRoot ?? [])]) {
      if (!roots.has(root))
        observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
      roots.add(root);
    }
    for (const element of elements) if (!element.matches(loading)) endless.delete(element);
    if (!document.hidden && [...roots].some((root) => root.getAnimations().some(isMoving)))
      changedAt = performance.now();
    return isLoading();
  };
  try {
    // The page is searched once for each quiet period, since that takes time on a large one.
    for (const deadline = changedAt + longestMs; ; ) {
      const isRendering = (await isWorking()) && performance.now() < deadline - longestMs / 2;
      if (isBusy() || isRendering) changedAt = busyAt = performance.now();
      const leftMs = Math.min(changedAt + quietMs, busyAt + restlessMs, deadline) - performance.now();
      if (performance.now() >= deadline) for (const element of indicators()) endless.add(element);
      if (leftMs <= 0) return;
      await pause(leftMs + 1, signal);
    }
  } finally {
    observer.disconnect();
  }
}
