import { type Routes, type TailEvent, tailKeepAliveMs } from '../../shared/session-protocol.js';
import { AgentError, messageOf } from '../base/errors.js';
import { isObject, type Json, parseJson } from '../base/json.js';
import { randomId } from '../base/random-id.js';
import { backoff, sleep } from '../base/waiting.js';
import type { Journal, SessionInfo } from '../journal/journal.js';
import { endpointUrl, postToEndpoint } from '../model/post-to-endpoint.js';
import { readServerEvents } from '../model/read-response.js';
import type { Connection } from '../tools/context.js';

const stallMs = 10_000;
/** An upload is silent until it is over, so a long one gets the time that it takes at 160 kbit/s. */
const slowestBytesPerMs = 20;
const quickRetries = 2;

/** A site's catch-all route may answer with other JSON, which must not pass for an empty history or a conflict. */
const fieldOf: Partial<Record<keyof Routes, string>> = {
  'journal/identity': 'id',
  'journal/list': 'sessions',
  'journal/read': 'records',
  'journal/append': 'appended',
};

/** Whose requests these are. */
export interface ExpectedUser {
  /** The server refuses a request if its credentials are someone else's. */
  id(): Promise<string>;
  /** Called on any refusal, which may mean that they have left. It gives the error to throw. */
  onRefusal(error: AgentError): Promise<AgentError>;
}

/** Makes requests to a session server. They reject with `sync_unreachable`, or with the code of its refusal. */
export class ServerClient {
  constructor(
    private readonly connection: () => Connection,
    private readonly user?: ExpectedUser,
  ) {}

  /** Every request is safe to repeat, so one that fails at once is repeated: another replica may be there to take it. */
  async ask<Route extends keyof Routes>(
    route: Route,
    body: Routes[Route]['request'],
  ): Promise<Routes[Route]['response']> {
    // A record must be stored as it is, even with half of a surrogate pair in it.
    const json = JSON.stringify(body);
    const user = await this.user?.id();
    for (let attempt = 0; ; attempt++) {
      const request = new AbortController();
      const startedAt = performance.now();
      try {
        const timeoutMs = stallMs + json.length / slowestBytesPerMs;
        const response = await this.#post(route, json, user, timeoutMs, request.signal);
        const answer = parseJson(await response.text().catch((cause) => Promise.reject(unreachable(cause))));
        const field = fieldOf[route];
        if (isObject(answer) && (!field || field in answer)) return answer as Routes[Route]['response'];
        throw notAServer(response);
      } catch (error) {
        const wasQuick = performance.now() - startedAt < stallMs / 10;
        if (!isUnreachable(error)) throw await this.#refused(error);
        if (!wasQuick || attempt === quickRetries) throw error;
        await sleep(backoff(100, attempt));
      } finally {
        request.abort();
      }
    }
  }

  /** Yields a scope's news until the server ends the stream, or `signal` aborts. */
  async *tail(scope: string, signal: AbortSignal): AsyncIterable<TailEvent> {
    const body = JSON.stringify({ scope });
    const user = await this.user?.id();
    const response = await this.#post('journal/tail', body, user, 2 * tailKeepAliveMs, signal).catch(
      async (error) => Promise.reject(isUserRefused(error) ? await this.#refused(error) : error),
    );
    for await (const { data } of readServerEvents(response)) yield Object(parseJson(data));
  }

  async #post(route: string, json: string, user: string | undefined, stallMs: number, signal: AbortSignal) {
    const { endpoint, headers } = this.connection();
    let last: Response | undefined;
    const observe = (response: Response): void => {
      last = response;
    };
    try {
      return await postToEndpoint(endpointUrl(endpoint, route), json, {
        headers,
        stallMs,
        signal,
        user,
        observe,
      });
    } catch (cause) {
      throw storageFault(cause, last);
    }
  }

  async #refused(error: unknown): Promise<unknown> {
    return this.user?.onRefusal(error as AgentError) ?? error;
  }
}

const isUnreachable = (error: unknown): boolean => Object(error).code === 'sync_unreachable';
export const isUserRefused = (error: unknown): boolean =>
  /^(unauthorized|user_changed)$/.test(Object(error).code);

/** Whether the same request may succeed later, once the server or the user is back. */
export const isTemporary = (error: unknown): boolean => isUnreachable(error) || isUserRefused(error);

export function unreachable(cause: unknown): AgentError {
  const why = Object(cause).code === 'stream_stalled' ? 'It sent nothing in time.' : messageOf(cause);
  return new AgentError('sync_unreachable', `The session server is out of reach. ${why}`, { cause });
}

const notAServer = ({ status }: Response): AgentError =>
  new AgentError(
    'storage_failed',
    `The session server's address answered with HTTP ${status}, and not as one. Check that it is mounted there.`,
  );

/** `postToEndpoint` words its errors for a model's endpoint. */
function storageFault(cause: unknown, response?: Response): AgentError {
  const { code, message, isTransient } = Object(cause);
  if (isTransient || code === 'headers_failed') return unreachable(cause);
  if (!response || !/^(model_error|not_found)$/.test(code)) return new AgentError(code, message);
  if (response.status !== 413) return notAServer(response);
  return new AgentError(
    'record_too_large',
    "Something in front of the session server refused a large request. Raise its limit, such as nginx's client_max_body_size.",
  );
}

/** The tail's news of this journal's changes carries `sender`. `scope` gives the server's name for a scope. */
export function journalOf(
  client: ServerClient,
  {
    sender,
    scope = (given) => given,
  }: { sender?: string; scope?(given: string): string | Promise<string> } = {},
): Journal {
  return {
    async read(given, session, from) {
      const pages: Json[][] = [];
      for (let position = from; ; ) {
        const page = await client.ask('journal/read', { scope: await scope(given), session, from: position });
        pages.push(page.records);
        position += page.records.length;
        if (!page.hasMore) return pages.flat();
      }
    },
    async append(given, info, position, records) {
      const append = {
        scope: await scope(given),
        info: { ...info },
        position,
        id: randomId(),
        records,
        sender,
      };
      return (await client.ask('journal/append', append)).appended;
    },
    async list(given) {
      return (await client.ask('journal/list', { scope: await scope(given) }))
        .sessions as unknown as SessionInfo[];
    },
    async delete(given, session) {
      await client.ask('journal/delete', { scope: await scope(given), session, sender });
    },
  };
}

/** Gives false if the server will not take the work, as past a limit. It rejects if another try may fare better. */
export const unlessRefused = (work: Promise<unknown>): Promise<boolean> =>
  work.then(
    () => true,
    (error) => isTemporary(error) && Promise.reject(error),
  );
