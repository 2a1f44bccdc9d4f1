import { lastAnswerKey } from './sign-in.js';
import { storageKey } from './web-storage.js';

/** The least time between looks that the page's own requests set off: while the visitor is at work, and otherwise. */
const activeGapMs = 1000;
const idleGapMs = 30_000;
const activeForMs = 10_000;

/**
 * Calls `look` whenever someone else may have signed in, until `signal` aborts. It does not poll, which would keep
 * a sign-in alive that should lapse. Returns a function that asks for a look soon.
 */
export function watchPage(name: string, look: () => void, signal: AbortSignal): () => void {
  if (!globalThis.document?.defaultView?.PerformanceObserver) return () => {};
  const options = { signal, capture: true };
  let lookedAt = -Infinity;
  let activeAt = -Infinity;
  let timer: ReturnType<typeof setTimeout> | undefined;

  const now = (): void => {
    clearTimeout(timer);
    lookedAt = performance.now();
    if (!signal.aborted) look();
  };
  const soon = (): void => {
    const gapMs = performance.now() - activeAt < activeForMs ? activeGapMs : idleGapMs;
    clearTimeout(timer);
    timer = setTimeout(now, lookedAt + gapMs - performance.now());
  };

  for (const type of ['focus', 'online']) addEventListener(type, now, { signal });
  addEventListener('visibilitychange', () => document.hidden || now(), options);
  addEventListener('pageshow', ({ persisted }) => persisted && now(), options);
  addEventListener('storage', ({ key }) => key === storageKey(lastAnswerKey(name)) && now(), options);
  // The panel keeps its keys and presses from the page, and says only that there was one.
  for (const type of ['pointerdown', 'keydown', 'agent-activity']) {
    addEventListener(type, () => (activeAt = performance.now()), options);
  }

  // A single-page app signs in and out by a request of its own, and nothing else tells of an HttpOnly cookie.
  const requests = new PerformanceObserver((list) => {
    const isOwn = ({ initiatorType, name }: PerformanceResourceTiming): boolean =>
      /^(fetch|xml)/.test(initiatorType) && !/\/(identity|chat\/completions)(\?|$)/.test(name);
    if ((list.getEntries() as PerformanceResourceTiming[]).some(isOwn)) soon();
  });
  requests.observe({ type: 'resource' });
  signal.addEventListener('abort', () => requests.disconnect());
  return soon;
}
