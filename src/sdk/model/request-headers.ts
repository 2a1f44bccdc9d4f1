import type { AgentSettings } from '../api/options.js';
import { gaveUp, within } from '../base/waiting.js';
import { ModelError } from './model-error.js';

type Source = AgentSettings['headers'];

/** The latest refresh of each function. Requests share it, since a refresh token may be good for one use. */
const refreshes = new WeakMap<object, { headers: Promise<Headers>; isOver?: boolean }>();

export interface RequestHeaders {
  first: Promise<Headers>;
  /** What to send after a 401. Absent if the headers are fixed. */
  refresh?(): Promise<Headers>;
}

/** The owner's headers for one request. */
export function requestHeaders(source: Source, timeoutMs: number): RequestHeaders {
  if (typeof source !== 'function') return { first: read(() => source, timeoutMs) };
  const known = refreshes.get(source);
  return {
    first: known && !known.isOver ? known.headers : read(() => source({ refresh: false }), timeoutMs),
    refresh() {
      const latest = refreshes.get(source);
      if (latest && latest !== known) return latest.headers;
      const mine = { headers: read(() => source({ refresh: true }), timeoutMs), isOver: false };
      refreshes.set(source, mine);
      return mine.headers.finally(() => {
        mine.isOver = true;
      });
    },
  };
}

/** Errors are stored and shown, so none quotes what was thrown or given: either may hold a token. */
async function read(ask: () => unknown, timeoutMs: number): Promise<Headers> {
  let problem = 'function threw an error';
  try {
    const given = await within(ask(), { timeoutMs });
    if (given === gaveUp) problem = `function gave nothing for ${timeoutMs / 1000} s`;
    else {
      problem = 'must be an object of valid header names and Latin-1 text with no line breaks';
      const headers = new Headers((given ?? {}) as HeadersInit);
      headers.set('content-type', 'application/json');
      return headers;
    }
  } catch {}
  // A function that fetches its token fails while the browser is offline.
  throw new ModelError('headers_failed', `The headers ${problem}.`, globalThis.navigator?.onLine === false);
}
