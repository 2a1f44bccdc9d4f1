import { AgentError, messageOf } from '../errors.js';
import type { AgentSettings } from '../options.js';
import { gaveUp, within } from '../waiting.js';
import type { Model } from './model.js';
import { ModelError } from './model-error.js';
import { interrupted, readResponse } from './read-response.js';

export const missingEndpoint =
  'No endpoint is set. Set endpoint to the address of your proxy, such as "/api/agent".';

/** Streams Chat Completions from `POST {endpoint}/chat/completions`. */
export function httpModel({ endpoint, headers }: AgentSettings, stallMs: number): Model {
  return {
    async *stream(request, signal) {
      const url = urlOf(typeof endpoint === 'function' ? endpoint() : endpoint);
      const connection = new AbortController();
      const hangUp = (): void => connection.abort();
      const unlessSilent = async <T>(work: T | Promise<T>): Promise<T> => {
        const value = await within(work, { timeoutMs: stallMs, signal });
        if (value !== gaveUp) return value;
        throw new ModelError('stream_stalled', `The model sent nothing for ${stallMs / 1000} s.`, true);
      };

      const sent = new Headers(await unlessSilent(typeof headers === 'function' ? headers() : headers));
      sent.set('content-type', 'application/json');
      const body = JSON.stringify({ ...request, stream: true, stream_options: { include_usage: true } });
      let response: Response | undefined;
      signal.addEventListener('abort', hangUp);
      try {
        response = await unlessSilent(
          fetch(url, { method: 'POST', headers: sent, body, signal: connection.signal }),
        );
        yield* readResponse(new Response(response.body && watched(response.body, unlessSilent), response));
      } catch (error) {
        // Browsers word a lost connection in many ways, so any error that is not ours is taken for one.
        if (error instanceof AgentError) throw error;
        if (response) throw interrupted();
        throw new ModelError(
          'network_error',
          `Could not reach ${url.origin}${url.pathname}: ${messageOf(error)}`,
          true,
        );
      } finally {
        signal.removeEventListener('abort', hangUp);
        hangUp();
      }
    },
  };
}

function urlOf(endpoint: string | undefined): URL {
  if (!endpoint) throw new ModelError('missing_endpoint', missingEndpoint);
  try {
    const url = new URL(endpoint, globalThis.document?.baseURI ?? globalThis.location?.href);
    url.pathname = url.pathname.replace(/\/*$/, '/chat/completions');
    if (/^https?:$/.test(url.protocol)) return url;
  } catch {}
  throw new ModelError('invalid_endpoint', `The endpoint "${endpoint}" is not an http or https address.`);
}

/** Watches bytes and not chunks, so that keep-alive comments count as signs of life. */
function watched(
  body: ReadableStream<Uint8Array>,
  guard: <T>(work: Promise<T>) => Promise<T>,
): ReadableStream {
  const reader = body.getReader();
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await guard(reader.read());
      if (done) controller.close();
      else controller.enqueue(value);
    },
  });
}
