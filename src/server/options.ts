import * as z from 'zod/mini';
import type { Auth, Caller } from '../proxy/auth/caller.js';
import { callback, check, checkedElsewhere, group, must, OptionError } from '../proxy/option-error.js';
import type { ProxyWarning } from '../proxy/warnings.js';

/** What `createSessionServer` takes. Nothing is read from the environment. */
export interface SessionServerOptions {
  /** Required. Who is calling, as for the proxy. It must name a user. */
  auth: Auth | readonly Auth[];
  /** The exact origins whose pages may call. Default: the server's own. */
  allowedOrigins?: readonly string[] | undefined;
  /** A SQLite file's path, `:memory:` or a `postgres://` URL. Default: `agent-chat-sessions.db`. */
  database?: string | undefined;
  /** How much each user may store. */
  limits?: SessionServerLimits | undefined;
  /** Returns `true` for a caller who may read their tenant's conversations. Default: nobody may. */
  staff?:
    | ((caller: Caller & Record<string, unknown>, request: Request) => boolean | Promise<boolean>)
    | undefined;
  /** Gets set-up faults and outages, with their causes. Default: `console.warn`. */
  onWarning?: ((warning: ProxyWarning) => unknown) | undefined;
}

/** Sizes are of JSON in UTF-8. Towards a session's and a user's, each append counts for 100 bytes more. */
export interface SessionServerLimits {
  /** The largest record. Default: 24 MiB. */
  recordBytes?: number | undefined;
  /** The largest session, up to 256 MiB. Default: 64 MiB. */
  sessionBytes?: number | undefined;
  /** All of a user's sessions together. Default: 1 GiB. */
  userBytes?: number | undefined;
  /** How many sessions and saved tasks a user may keep. Default: 5,000. */
  sessionsPerUser?: number | undefined;
  /** How many of a user's pages may follow changes at once, on each replica. Default: 50. */
  tailsPerUser?: number | undefined;
}

export type Limits = Record<keyof SessionServerLimits, number>;

export const mebibyte = 1024 * 1024;

const defaultLimits: Limits = {
  recordBytes: 24 * mebibyte,
  sessionBytes: 64 * mebibyte,
  userBytes: 1024 * mebibyte,
  sessionsPerUser: 5000,
  tailsPerUser: 50,
};

export const isPostgresUrl = (database: string): boolean => /^postgres(ql)?:\/\//i.test(database);

const upTo = (most: number) =>
  z.optional(
    must<number>(
      `be a whole number from 1 to ${most}.`,
      (value) => Number.isInteger(value) && value > 0 && value <= most,
    ),
  );

const schema = group({
  auth: checkedElsewhere,
  allowedOrigins: checkedElsewhere,
  database: z.optional(
    must<string>(
      "be a SQLite file's path, :memory: or a postgres:// URL.",
      // A mistyped URL must not become a file that has the password in its name.
      (value) =>
        typeof value === 'string' &&
        value.trim() &&
        (isPostgresUrl(value) || !/^\s*[a-z][\w+]+:|:\/\/|\b(host|dbname|password)=/i.test(value)),
    ),
  ),
  limits: z.optional(
    group({
      // A session may come in one request, which has to fit in a string.
      recordBytes: upTo(256 * mebibyte),
      sessionBytes: upTo(256 * mebibyte),
      userBytes: upTo(Number.MAX_SAFE_INTEGER),
      sessionsPerUser: upTo(2 ** 31 - 1),
      tailsPerUser: upTo(2 ** 31 - 1),
    }),
  ),
  staff: z.optional(callback),
  onWarning: z.optional(callback),
});

/** Checks the options, and fills in the defaults. Throws `OptionError`. */
export function readOptions(options: SessionServerOptions): { database: string; limits: Limits } {
  check('', schema, options);
  if ([options.auth].flat().every((way) => !way || way === 'anonymous')) {
    throw new OptionError(
      'auth',
      "must say who each user is, as sessions are kept by user and 'anonymous' names nobody. Give { jwt }, { apiKeys } or a function that returns { user }.",
    );
  }
  const given = Object.entries(options.limits ?? {}).filter(([, limit]) => limit !== undefined);
  return {
    database: options.database ?? 'agent-chat-sessions.db',
    limits: { ...defaultLimits, ...Object.fromEntries(given) },
  };
}
