import { setImmediate } from 'node:timers/promises';
import { Hono } from 'hono';
import {
  authUnavailable,
  type Caller,
  checkExpectedUser,
  identityOf,
  markerHeader,
  readCaller,
} from '../proxy/auth/caller.js';
import { createIdentify } from '../proxy/auth/identify.js';
import { discardUnread } from '../proxy/guards/read-body.js';
import { OptionError } from '../proxy/option-error.js';
import { asProxyError, describeError, ProxyError } from '../proxy/proxy-error.js';
import { createWarn } from '../proxy/warnings.js';
import { gaveUp, within } from '../sdk/base/waiting.js';
import { readOptions, type SessionServerOptions } from './options.js';
import { guardOrigins } from './origin.js';
import { notStaff, noUser, shuttingDown } from './refusals.js';
import { createWithBody, routes } from './requests.js';
import { createAnswers } from './routes.js';
import { Connection } from './store/connection.js';
import { deleteSomeSessions, exportSessions, type StoredSession } from './store/journal.js';
import { type Owner, ownerKey } from './store/keys.js';
import { Tails } from './tails.js';
import { Transfers } from './transfers.js';

export type { StoredSession };

/** Answers `httpJournal` and the support page. */
export interface SessionServer {
  (request: Request): Promise<Response>;
  /** Resolves once the database is open and up to date, or rejects with what to mend. Requests need not wait for it. */
  ready(): Promise<void>;
  /** Gives all of a user's sessions and saved tasks, one at a time. */
  exportUser(owner: { user: string; tenant?: string | undefined }): AsyncIterable<StoredSession>;
  /** Deletes all that is stored of a user, and tells their open pages. If it rejects, call it again. */
  deleteUser(owner: { user: string; tenant?: string | undefined }): Promise<void>;
  /** Ends the tails, lets appends that have begun finish, and closes the database. Later requests get `shutting_down`. */
  close(): Promise<void>;
}

/**
 * Makes the handler that keeps each user's sessions in SQLite or PostgreSQL. It answers
 * `POST <any mount>/journal/…` and `/support/…`.
 *
 * @throws TypeError if a setting is missing or wrong. The handler itself never rejects.
 */
export function createSessionServer(options: SessionServerOptions): SessionServer {
  const { database, limits, warn, identify, guard } = setUp(options);
  const transfers = new Transfers();
  const withBody = createWithBody(limits, transfers);
  const tails = new Tails(limits);
  const connection = new Connection(database, tails, warn);
  const answers = createAnswers(connection, tails, transfers, limits);

  async function answer(request: Request): Promise<Response> {
    const { pathname } = new URL(request.url);
    const route = routes.find((name) => pathname.endsWith(`/${name}`));
    if (!route) throw new ProxyError(404, 'not_found', `The session server answers: ${routes.join(', ')}.`);
    if (request.method !== 'POST')
      throw new ProxyError(405, 'method_not_allowed', 'Use POST.', { headers: { allow: 'POST, OPTIONS' } });
    if (connection.isClosed) throw shuttingDown();

    const caller = await identify(request);
    const { user, tenant } = caller;
    const identity = identityOf(caller, options.auth);
    if (!user) throw noUser();
    if (route === 'journal/identity') return Response.json({ id: identity.id });
    checkExpectedUser(request, identity);
    if (route.startsWith('support/')) await checkStaff(options.staff, caller, request);

    const owner = { user, tenant };
    return withBody(route, request, ownerKey(owner), (body) => answers[route](owner, body as never, request));
  }

  const app = new Hono();
  app.use(discardUnread, guard);
  // Hono hands only an `Error` to `onError`.
  app.all('*', ({ req }) => answer(req.raw).catch((error) => Promise.reject(asProxyError(error))));
  app.onError((error) => {
    const fault = asProxyError(error);
    if (fault.cause) warn(fault.code, ownWords(fault.cause));
    const { status, headers } = fault.toResponse();
    const body = fault.toJSON();
    body.error.message = ownWords(fault.message);
    return Response.json(body, { status, headers });
  });

  const handle = async (request: Request): Promise<Response> => {
    const response = await app.fetch(request);
    if (!response.headers.has('cache-control')) response.headers.set('cache-control', 'no-store');
    response.headers.set(markerHeader, '1');
    return response;
  };
  return Object.assign(handle, {
    ready: async () => void (await connection.ready()),
    exportUser: (given: Owner) => exportSessions(connection.query, readOwner('exportUser', given)),
    async deleteUser(given: Owner) {
      const owner = readOwner('deleteUser', given);
      // SQLite's calls never yield to the event loop by themselves.
      while (!(await connection.change(owner, (transaction) => deleteSomeSessions(transaction, owner))))
        await setImmediate();
      await connection.use((opened) => opened.erase());
    },
    close() {
      tails.endAll();
      return connection.close();
    },
  });
}

/** The guards are the proxy's, and name it in their messages. */
const ownWords = (text: string): string => text.replace(/\b(the|this) proxy\b/gi, '$1 session server');

function setUp(options: SessionServerOptions) {
  try {
    const settings = readOptions(options);
    const warn = createWarn(options.onWarning);
    const identify = createIdentify(options.auth, true, warn);
    return { ...settings, warn, identify, guard: guardOrigins(options.allowedOrigins) };
  } catch (error) {
    if (error instanceof OptionError)
      error.message = `createSessionServer: \`${error.option}\` ${error.problem}`;
    throw error;
  }
}

const staffMs = 8000;

async function checkStaff(
  staff: SessionServerOptions['staff'],
  caller: Caller,
  request: Request,
): Promise<void> {
  const verdict = await within((async () => staff?.({ ...caller }, request))(), { timeoutMs: staffMs }).catch(
    (error) =>
      Promise.reject(authUnavailable(`The \`staff\` function threw: ${describeError(error, request)}`)),
  );
  if (verdict === gaveUp)
    throw authUnavailable(`The \`staff\` function gave no answer in ${staffMs / 1000} s.`);
  if (verdict !== true) throw notStaff();
}

/** Reads the names as `auth` does, so that the user 7 is the user "7". A misspelt `tenant` would name someone else. */
function readOwner(method: string, given: unknown): Owner {
  const { user, tenant, ...others } = Object(given);
  const owner = readCaller(user, tenant);
  if (owner?.user && !Object.keys(others).length) return { user: owner.user, tenant: owner.tenant };
  throw new TypeError(
    `${method} takes { user, tenant } as \`auth\` gives them. Leave out a tenant that is absent.`,
  );
}
