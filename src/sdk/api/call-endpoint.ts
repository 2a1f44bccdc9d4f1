import { LazyPart } from '../base/lazy-part.js';
import type { Connection } from '../tools/context.js';

const client = new LazyPart('requests to the endpoint', () => import('../model/post-to-endpoint.js'));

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
  const { endpointUrl, postToEndpoint } = await client.load();
  return postToEndpoint(endpointUrl(endpoint, route), body, { headers, stallMs, signal });
}
