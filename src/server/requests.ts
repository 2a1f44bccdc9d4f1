import * as z from 'zod/mini';
import { createReadBody } from '../proxy/guards/read-body.js';
import { invalid } from '../proxy/guards/request-fields.js';
import { must } from '../proxy/option-error.js';
import type { Routes } from '../shared/session-protocol.js';
import { type Limits, mebibyte } from './options.js';
import { envelopeBytes, parseAppend } from './read-append.js';
import { sessionFull } from './refusals.js';
import type { Append } from './store/journal.js';
import { ratings, statuses } from './store/support.js';
import type { Transfers } from './transfers.js';

/** The checked body of each route that has one. */
export type Bodies = {
  [Name in Exclude<keyof Routes, 'journal/identity' | 'journal/append'>]: Routes[Name]['request'];
} & {
  'journal/append': Append;
};

const textOf = (shortest: number, longest: number) =>
  must<string>(
    `be text of ${shortest} to ${longest} characters.`,
    (value) => typeof value === 'string' && value.length >= shortest && value.length <= longest,
  );

const jsonOf = (bytes: number) =>
  must(
    `be JSON of at most ${bytes} bytes.`,
    (value) => value !== undefined && Buffer.byteLength(JSON.stringify(value)) <= bytes,
  );

const oneOf = (values: readonly unknown[]) =>
  z.optional(must(`be one of: ${values.join(', ')}.`, (value) => values.includes(value)));

const fields = <Shape extends z.core.$ZodLooseShape>(shape: Shape) =>
  z.object(shape, 'must be a JSON object.');

const id = textOf(1, 256);
const scope = textOf(0, 1024);
const sender = z.optional(textOf(0, 256));
const position = must<number>(
  'be a whole number from 0.',
  (value) => Number.isSafeInteger(value) && value >= 0,
);

const schemas: Record<keyof Bodies, z.ZodMiniType> = {
  'journal/list': fields({ scope }),
  'journal/read': fields({ scope, session: id, from: position }),
  'journal/append': fields({
    scope,
    info: z.pipe(jsonOf(4096), fields({ id })),
    position,
    id,
    sender,
  }),
  'journal/delete': fields({ scope, session: id, sender }),
  'journal/signal': fields({ scope, message: jsonOf(2048), sender }),
  'journal/tail': fields({ scope }),
  'support/list': fields({
    user: z.optional(id),
    status: oneOf(statuses),
    rating: oneOf(ratings),
    isReported: oneOf([true, false]),
    after: z.optional(
      must(
        'be the `next` of an earlier page.',
        (value) => typeof value === 'string' && /^\d{1,15}-\d{1,15}$/.test(value),
      ),
    ),
  }),
  'support/read': fields({ user: id, scope, session: id, from: position }),
};

export const routes = ['journal/identity', ...Object.keys(schemas)] as (keyof Routes)[];

/** Makes the function that reads and checks a route's body, and gives it to `use`. It throws `ProxyError`. */
export function createWithBody(limits: Limits, transfers: Transfers) {
  const readSmall = createReadBody(envelopeBytes);
  const maxBytes = limits.sessionBytes + envelopeBytes;
  const readText = createReadBody(maxBytes, String, {
    // A tool's result may nest far deeper than a model request. Much deeper, and no export could be written as JSON.
    maxDepth: 1000,
    bodiesPerCaller: Math.max(2, (128 * mebibyte) / maxBytes),
    bodiesInAll: Math.max(4, (512 * mebibyte) / maxBytes),
  });

  return async (
    route: keyof Bodies,
    request: Request,
    owner: string,
    use: (body: unknown) => Promise<Response>,
  ) => {
    if (route !== 'journal/append') return use(checked(route, await readSmall(request, owner)));
    const text = (await readText(request, owner).catch((error) => {
      throw Object(error).code === 'body_too_large' ? sessionFull(limits) : error;
    })) as string;
    const release = transfers.hold(owner, text.length);
    return parseAppend(text, limits)
      .then((body) => use(checked(route, body)))
      .finally(release);
  };
}

function checked(route: keyof Bodies, body: unknown): unknown {
  const issue = schemas[route].safeParse(body).error?.issues[0];
  if (!issue) return body;
  const field = issue.path.join('.') || undefined;
  throw invalid(`${field ? `\`${field}\`` : 'The request body'} ${issue.message}`, field);
}
