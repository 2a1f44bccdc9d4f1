import { LazyPart } from '../base/lazy-part.js';
import type { Journal } from '../journal/journal.js';
import type { Connection } from '../tools/context.js';

// The public functions whose work is done by the engine. Each fetches its code on first use.

export const engineCode = new LazyPart('the agent', () => import('./engine.js'));

/** The default journal. Given as an option, it fails where storage does, and never falls back to memory. */
export function indexedDbJournal(): Journal {
  let journal: Journal | undefined;
  async function open(): Promise<Journal> {
    const engine = await engineCode.load();
    journal ??= engine.indexedDbJournal();
    return journal;
  }
  return {
    read: async (...args) => (await open()).read(...args),
    append: async (...args) => (await open()).append(...args),
    list: async (...args) => (await open()).list(...args),
    delete: async (...args) => (await open()).delete(...args),
  };
}

/**
 * Posts JSON to a route of the endpoint, such as `embeddings`, as the agent posts to its model: with the
 * headers, refreshed once after a 401. Rejects with an `AgentError` unless the response is a success.
 * Abort `signal` when done with the response.
 */
export async function callEndpoint(
  { endpoint, headers }: Connection,
  route: string,
  body: object,
  { signal, stallMs = 60_000 }: { signal: AbortSignal; stallMs?: number },
): Promise<Response> {
  const { endpointUrl, postToEndpoint } = await engineCode.load();
  return postToEndpoint(endpointUrl(endpoint, route), body, { headers, stallMs, signal });
}
