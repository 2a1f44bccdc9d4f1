/**
 * Resolves once the page's module and deferred scripts have run. They may yet name the user or give an
 * agent, and a stored run must not carry on under the wrong settings.
 */
export function pageReady(): Promise<unknown> {
  const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  if (document.readyState === 'complete' || navigation?.domContentLoadedEventStart) return Promise.resolve();
  return new Promise((resolve) => {
    document.addEventListener('DOMContentLoaded', resolve, { once: true });
    window.addEventListener('load', resolve, { once: true });
  });
}
