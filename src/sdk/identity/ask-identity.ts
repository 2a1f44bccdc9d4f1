import { AgentError, messageOf } from '../base/errors.js';
import { parseJson } from '../base/json.js';
import { endpointUrl, postToEndpoint } from '../model/post-to-endpoint.js';
import type { Connection } from '../tools/context.js';
import { storageKey } from './web-storage.js';

const timeoutMs = 10_000;

/** The proxy's answer: an opaque id for the caller, and whom their conversations belong to. */
export interface Caller {
  /** Absent if the endpoint has no identity route. */
  id?: string;
  history: 'user' | 'tab' | 'browser';
  /** The time by the server's clock, where it gave one. */
  now?: number;
}

interface Attempt {
  response?: Response;
  text?: string;
  error?: unknown;
}

/**
 * Asks the endpoint who is signed in. Rejects with `unauthorized` if nobody is, and with another code if there is no
 * answer. `hadRoute` says that the route has answered before, so a 404 now may only be a deploy under way.
 */
export async function askIdentity(connection: Connection, hadRoute: boolean): Promise<Caller> {
  const asked = await attempt(connection, 'identity');
  const { response, text = '' } = asked;
  const now = Date.parse(response?.headers.get('date') ?? '') || undefined;
  const { id, history } = Object(parseJson(text));
  if (typeof id === 'string' && /^(user|tab|browser)$/.test(history)) return { id, history, now };

  // Signing in again would bring a token that is refused like this one.
  if (isProxy(response) && response?.headers.get('www-authenticate')?.includes('invalid_token'))
    throw new AgentError('unauthorized', messageOf(asked.error), { fields: { reason: 'not_accepted' } });

  const isAbsent =
    response && !response.redirected && (response.ok || /^(40[045]|422|501)$/.test(`${response.status}`));
  if (isAbsent && !hadRoute) return { history: 'browser', now };
  if (!isProxy(response) && !isUnsentOrStalled(asked.error)) {
    // To a page, a path that CORS does not cover looks like a lost connection, and a gateway's refusal of an unknown
    // path like a sign-out. But an endpoint that only lacks the route still validates an empty completion request.
    const probe = await attempt(connection, 'chat/completions');
    const status = probe.response?.status;
    const isValidated = status === 400 || status === 422 || (isAbsent && status === 500);
    if (isValidated && !isProxy(probe.response)) return { history: 'browser', now };
    if ([asked, probe].every(({ response }) => isRefusal(response, hadRoute)))
      throw new AgentError('unauthorized', 'Sign in to use the assistant.');
  }
  const error =
    asked.error ?? new AgentError('invalid_response', 'The endpoint did not say who is signed in.');
  throw Object(error).code === 'stream_stalled'
    ? new AgentError('network_error', `The endpoint sent nothing for ${timeoutMs / 1000} s.`)
    : error;
}

const isProxy = (response?: Response): boolean => !!response?.headers.has('agent-chat-proxy');

/** A second request would fail in the same way. */
const isUnsentOrStalled = (error: unknown): boolean =>
  /^(headers_failed|stream_stalled|invalid_endpoint)$/.test(Object(error).code);

/** A site's own middleware may refuse a signed-out visitor before the proxy does, with its sign-in page or a 403. */
const isRefusal = (response: Response | undefined, hadRoute: boolean): boolean =>
  !!response && (response.redirected ? response.ok : hadRoute && response.status === 403);

/** A POST, which nothing caches and which every mount of the proxy passes on. */
async function attempt({ endpoint, headers }: Connection, route: string): Promise<Attempt> {
  const connection = new AbortController();
  const result: Attempt = {};
  const observe = (response: Response): void => {
    result.response = response;
  };
  try {
    const sending = { headers, stallMs: timeoutMs, signal: connection.signal, observe };
    const response = await postToEndpoint(endpointUrl(endpoint, route), {}, sending);
    // Half an answer must not be mistaken for an endpoint without the route.
    result.text = await textOf(response).catch(() => {
      result.response = undefined;
      throw new AgentError('network_error', 'The connection was lost.');
    });
  } catch (error) {
    result.error = error;
  }
  connection.abort();
  return result;
}

/** Firefox reports an error to the page if `response.text()` is cut short, even when that is caught. */
async function textOf({ body }: Response): Promise<string> {
  const decoder = new TextDecoder();
  let text = '';
  for (const reader = body?.getReader(); reader; ) {
    const { done, value } = await reader.read();
    if (done) break;
    text += decoder.decode(value, { stream: true });
  }
  return text;
}

/** Where the endpoint's last answer is stored, only so that other tabs get a `storage` event when it changes. */
export const lastAnswerKey = (name: string): string => `identity:${name}`;

/** The least time between checks that the page's own requests set off: while the visitor is active, and otherwise. */
const activeGapMs = 1000;
const idleGapMs = 30_000;
const activeForMs = 10_000;

/**
 * Calls `check` whenever someone else may have signed in, until `signal` aborts. It does not poll, which would keep
 * a sign-in alive that should lapse. Returns a function that asks for a check soon.
 */
export function watchSignIn(name: string, check: () => void, signal: AbortSignal): () => void {
  if (!globalThis.document?.defaultView?.PerformanceObserver) return () => {};
  const options = { signal, capture: true };
  let checkedAt = -Infinity;
  let activeAt = -Infinity;
  let timer: ReturnType<typeof setTimeout> | undefined;

  const now = (): void => {
    clearTimeout(timer);
    checkedAt = performance.now();
    if (!signal.aborted) check();
  };
  const soon = (): void => {
    const gapMs = performance.now() - activeAt < activeForMs ? activeGapMs : idleGapMs;
    clearTimeout(timer);
    timer = setTimeout(now, checkedAt + gapMs - performance.now());
  };

  for (const type of ['focus', 'online']) addEventListener(type, now, { signal });
  addEventListener('visibilitychange', () => document.hidden || now(), options);
  addEventListener('pageshow', ({ persisted }) => persisted && now(), options);
  addEventListener('storage', ({ key }) => key === storageKey(lastAnswerKey(name)) && now(), options);
  // The panel hides its key and pointer events from the page, and fires `agent-activity` in their place.
  for (const type of ['pointerdown', 'keydown', 'agent-activity']) {
    addEventListener(type, () => (activeAt = performance.now()), options);
  }

  // A single-page app signs in and out by a request of its own, which is the only sign that an HttpOnly cookie has changed.
  const requests = new PerformanceObserver((list) => {
    const isPageRequest = ({ initiatorType, name }: PerformanceResourceTiming): boolean =>
      /^(fetch|xml)/.test(initiatorType) && !/\/(identity|chat\/completions|journal\/\w+)(\?|$)/.test(name);
    if ((list.getEntries() as PerformanceResourceTiming[]).some(isPageRequest)) soon();
  });
  requests.observe({ type: 'resource' });
  signal.addEventListener('abort', () => requests.disconnect());
  return soon;
}
