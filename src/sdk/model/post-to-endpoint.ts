import { type RunIds, writeRunIds } from '../../shared/run-ids.js';
import { wellFormedJson } from '../../shared/well-formed.js';
import type { AgentSettings } from '../api/options.js';
import { AgentError, messageOf, missingEndpoint } from '../base/errors.js';
import { parseJson } from '../base/json.js';
import { gaveUp, within } from '../base/waiting.js';
import { ModelError, providerError } from './model-error.js';

/** The address of a route of the endpoint, such as `chat/completions`. */
export function endpointUrl(given: AgentSettings['endpoint'], route: string): URL {
  const endpoint = typeof given === 'function' ? given() : given;
  if (!endpoint) throw new ModelError('missing_endpoint', missingEndpoint);
  try {
    const url = new URL(endpoint, globalThis.document?.baseURI ?? globalThis.location?.href);
    url.pathname = url.pathname.replace(/\/*$/, `/${route}`);
    if (/^https?:$/.test(url.protocol)) return url;
  } catch {}
  throw new ModelError(
    'invalid_endpoint',
    `The endpoint "${endpoint}" is not an http or https address. Outside a page, give it in full.`,
  );
}

interface Sending {
  headers: AgentSettings['headers'];
  /** The longest silence, of the headers function or of the endpoint. */
  stallMs: number;
  /** Abort it when done with the response, however that came about, to close the connection. */
  signal: AbortSignal;
  /** The id of the user whom the request is for. The proxy refuses it if someone else is signed in. */
  user?: string;
  /** For the proxy's log. */
  ids?: RunIds;
  /** Sees each response, good or bad, before its body is read. */
  observe?(response: Response): void;
}

/**
 * Posts JSON with the owner's headers, and after a 401 once more with refreshed ones. Resolves to a
 * successful response, whose body fails if it falls silent. Anything else throws a `ModelError`.
 */
export async function postToEndpoint(url: URL, body: object | string, sending: Sending): Promise<Response> {
  const { stallMs, signal } = sending;
  const json = typeof body === 'string' ? body : wellFormedJson(body);
  const unlessSilent = async <T>(work: Promise<T>): Promise<T> => {
    const value = await within(work, { timeoutMs: stallMs, signal });
    if (value !== gaveUp) return value;
    throw new ModelError('stream_stalled', `The model sent nothing for ${stallMs / 1000} s.`, true);
  };

  let { first: next, refresh } = requestHeaders(sending.headers, stallMs);
  try {
    for (;;) {
      // A copy, since requests share the headers of a refresh.
      const headers = new Headers(await next);
      if (sending.user) headers.set('agent-chat-user', sending.user);
      if (sending.ids) writeRunIds(headers, sending.ids);
      const response = await unlessSilent(fetch(url, { method: 'POST', headers, body: json, signal }));
      sending.observe?.(response);
      if (response.ok) return new Response(response.body && watched(response.body, unlessSilent), response);
      const said = await unlessSilent(response.text()).catch(() => '');
      if (response.status !== 401 || !refresh || signal.aborted) {
        throw providerError(parseJson(withoutSecrets(said, headers)), response);
      }
      [next, refresh] = [refresh(), undefined];
    }
  } catch (error) {
    // Browsers word a lost connection in many ways, so any error that is not ours is taken for one.
    if (error instanceof AgentError) throw error;
    const message = `Could not reach ${url.origin}${url.pathname}: ${messageOf(error)}`;
    throw new ModelError('network_error', message, true);
  }
}

/** Some gateways quote the token that they refuse. */
function withoutSecrets(said: string, headers: Headers): string {
  let text = said;
  headers.forEach((value, name) => {
    const secret = /auth|key|token|secret/.test(name) && /\S{8,}$/.exec(value)?.[0];
    if (secret) text = text.replaceAll(secret, '[hidden]');
  });
  return text;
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

type Source = AgentSettings['headers'];

/** The latest refresh of each `headers` function. Requests share it, since a refresh token may be good for one use. */
const refreshes = new WeakMap<object, { headers: Promise<Headers>; isOver?: boolean }>();

/** The site owner's headers for one request, and how to get fresh ones after a 401, unless they are fixed. */
function requestHeaders(source: Source, timeoutMs: number) {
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
