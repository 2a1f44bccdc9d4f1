import type { AgentSettings } from '../api/options.js';
import { AgentError } from '../base/errors.js';
import { LazyPart } from '../base/lazy-part.js';
import { withThinkingParts } from './assemble-calls.js';
import type { Dialect } from './dialect.js';
import type { Model } from './model.js';
import { ModelError } from './model-error.js';
import { endpointUrl, postToEndpoint } from './post-to-endpoint.js';
import { interrupted, readResponse } from './read-response.js';

const repairs = new LazyPart('model dialects', () => import('./dialect.js'));

/** The repairs that have worked, by endpoint and model alias. They last until the page reloads. */
export type Dialects = Map<string, Dialect>;

/**
 * Streams Chat Completions from `POST {endpoint}/chat/completions`. A request that is refused for a field
 * is sent again with that field changed, and the change is remembered if it helped. `user` is the id of
 * the user whom the requests are for. Only the proxy is told the session and the run, since another endpoint's
 * CORS may refuse headers that it does not know.
 */
export function httpModel(
  { endpoint, headers }: AgentSettings,
  stallMs: number,
  dialects: Dialects,
  isProxy: () => boolean,
  user?: string,
): Model {
  return {
    async *stream(request, signal, ids) {
      const url = endpointUrl(endpoint, 'chat/completions');
      const key = `${url} ${request.model}`;
      const messages = request.messages.map(withThinkingParts);
      const standard = { ...request, messages, stream: true, stream_options: { include_usage: true } };
      const connection = new AbortController();
      const disconnect = (): void => connection.abort();
      const changed = new Set<string>();
      let dialect = dialects.get(key);
      let hasBegun = false;
      signal.throwIfAborted();
      signal.addEventListener('abort', disconnect);
      try {
        for (;;) {
          const body = dialect?.fit(standard) ?? standard;
          try {
            const response = await postToEndpoint(url, body, {
              headers,
              stallMs,
              user,
              ids: isProxy() ? ids : undefined,
              signal: connection.signal,
            });
            for await (const chunk of readResponse(response)) {
              if (!hasBegun && dialect && changed.size) dialects.set(key, dialect);
              hasBegun = true;
              yield chunk;
            }
            return;
          } catch (error) {
            if (!(error instanceof AgentError)) throw interrupted();
            if (hasBegun || !(error instanceof ModelError && error.objection)) throw error;
            const loaded = await repairs.load().catch(() => undefined);
            dialect = loaded?.repairDialect(dialect, error.objection, body, changed);
            if (!dialect) throw error;
          }
        }
      } finally {
        signal.removeEventListener('abort', disconnect);
        disconnect();
      }
    },
  };
}
