const shortestMs = 100;
const longestMs = 30_000;
/** After this much quiet, the next request is met promptly again. */
const quietMs = 5000;

/**
 * Does `work` once for each burst of requests, and ever less often while they keep coming. A server that
 * announces a change whenever it is read, or loses every session, is then not read without pause.
 */
export function paced(work: () => void): { ask(): void; stop(): void } {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let pauseMs = shortestMs;
  let lastAt = -Infinity;
  let isStopped = false;
  return {
    ask() {
      if (timer || isStopped) return;
      pauseMs = Date.now() - lastAt > quietMs ? shortestMs : Math.min(2 * pauseMs, longestMs);
      timer = setTimeout(() => {
        timer = undefined;
        lastAt = Date.now();
        work();
      }, pauseMs);
    },
    stop() {
      isStopped = true;
      clearTimeout(timer);
    },
  };
}
