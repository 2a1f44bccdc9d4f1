import { AgentError } from '../../../sdk/base/errors.js';
import { type Json, parseJson } from '../../../sdk/base/json.js';
import { maxImportCharacters } from '../../../sdk/format/import-records.js';
import {
  flag,
  invalid,
  listOf,
  number,
  object,
  oneOf,
  optional,
  type Shape,
  text,
  where,
} from '../../../sdk/format/shapes.js';
import type { Connection, SessionExport } from '../../../sdk/index.js';
import type { Routes, SupportEntry } from '../../../shared/session-protocol.js';
import { OwnerHeaders } from '../../shared/owner-headers.js';
import { bounded, readText } from '../../shared/read-reply.js';
import { maxRecords } from '../trace/trace-session.js';

/** The two routes that staff may call. Both only read. */
type Route = 'support/list' | 'support/read';

export interface Server {
  url?: string;
  headers?: Connection['headers'];
}

export type ListPage = Routes['support/list']['response'];

const timeoutMs = 30_000;

const listPage = object({
  conversations: listOf(
    object({
      user: text,
      scope: text,
      session: text,
      title: text,
      updatedAt: number,
      status: optional(text),
      rating: optional(oneOf('up', 'down')),
      isReported: optional(flag),
    }),
  ),
  next: optional(text),
});
const recordsPage = object({ records: where<Json[]>(Array.isArray), hasMore: flag });

const tooLarge = (): AgentError =>
  new AgentError(
    'too_large',
    `It has over ${maxRecords.toLocaleString('en')} records or ${maxImportCharacters / 1e6} MB.`,
  );

export async function listConversations(
  server: Server,
  request: Routes['support/list']['request'],
  signal: AbortSignal,
): Promise<ListPage> {
  return (await post(server, 'support/list', request, listPage, signal)).value;
}

export async function readConversation(
  server: Server,
  { user, scope, session }: SupportEntry,
  signal: AbortSignal,
): Promise<SessionExport> {
  let records: Json[] = [];
  let characters = 0;
  for (;;) {
    const request = { user, scope, session, from: records.length };
    const { value, length } = await post(server, 'support/read', request, recordsPage, signal);
    records = records.concat(value.records);
    characters += length;
    if (records.length > maxRecords || characters > maxImportCharacters) throw tooLarge();
    if (!value.hasMore || !value.records.length) break;
  }
  if (!records.length) throw new AgentError('no_such_session', 'It has been deleted.');
  return { type: 'agent-chat-session', records };
}

/** Throws an `AgentError`: `signed_out`, `unreachable`, the server's own code, or a fault of the page's set-up. */
async function post<Name extends Route, Value>(
  { url, headers }: Server,
  route: Name,
  request: Routes[Name]['request'],
  shape: Shape<Value>,
  wanted: AbortSignal,
): Promise<{ value: Value; length: number }> {
  const address = addressOf(url, route);
  const signal = AbortSignal.any([wanted, AbortSignal.timeout(timeoutMs)]);
  const init = {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(request),
    signal,
  };
  const noHeaders = () => new AgentError('headers_failed', 'The headers property gave no valid headers.');
  let response: Response;
  let said: string;
  try {
    response = await new OwnerHeaders(headers, timeoutMs, noHeaders).send(init, (sent) =>
      fetch(address, sent),
    );
    said = await readText(bounded(response, maxImportCharacters, tooLarge));
  } catch (error) {
    // A function that fetches its token fails too while the browser is offline.
    if (error instanceof AgentError && navigator.onLine) throw error;
    throw new AgentError('unreachable', 'Check your connection, then try again.');
  }
  const body = parseJson(said);
  const value = response.ok ? shape(body) : invalid;
  if (value !== invalid) return { value, length: said.length };
  if (response.status === 401)
    throw new AgentError('signed_out', 'Sign in with a staff account, then try again.');
  const { code, message } = Object(Object(body).error);
  if (code === 'not_staff')
    throw new AgentError(code, 'This account may not read other people’s conversations.');
  if (typeof code === 'string' && typeof message === 'string') throw new AgentError(code, message);
  throw new AgentError(
    'bad_reply',
    `${address.pathname} answered HTTP ${response.status}, and not as a session server does.`,
  );
}

function addressOf(url: string | undefined, route: Route): URL {
  try {
    const address = new URL(url || 'about:blank', document.baseURI);
    address.pathname = address.pathname.replace(/\/*$/, `/${route}`);
    if (/^https?:$/.test(address.protocol)) return address;
  } catch {}
  throw new AgentError(
    'invalid_url',
    'Set the url attribute to the session server’s address, such as /api/sessions.',
  );
}
