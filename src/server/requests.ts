import * as z from 'zod/mini';
import { createReadBody } from '../proxy/guards/read-body.js';
import { invalid } from '../proxy/guards/request-fields.js';
import { must } from '../proxy/option-error.js';
import type { Routes } from '../shared/session-protocol.js';
import type { Limits } from './options.js';
import { sessionFull } from './refusals.js';
import { ratings, statuses } from './store/support.js';

export type Route = keyof Routes;
export type Body<Name extends Route> = Routes[Name]['request'];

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

const schemas: Record<Route, z.ZodMiniType> = {
  'journal/identity': z.unknown(),
  'journal/list': fields({ scope }),
  'journal/read': fields({ scope, session: id, from: position }),
  'journal/append': fields({
    scope,
    info: z.pipe(jsonOf(4096), fields({ id })),
    position,
    id,
    records: must('be a list.', Array.isArray),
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

export const routes = Object.keys(schemas) as Route[];

/** Room for everything in a request but its records. */
const envelopeBytes = 64 * 1024;

/** Makes the function that reads and checks a route's body. It throws `ProxyError`. */
export function createReadRequest(limits: Limits) {
  const readSmall = createReadBody(envelopeBytes);
  const readAppend = createReadBody(limits.sessionBytes + envelopeBytes);

  return async (route: Route, request: Request, owner: string): Promise<unknown> => {
    const body = await (route === 'journal/append'
      ? readAppend(request, owner).catch((error) => {
          throw Object(error).code === 'body_too_large' ? sessionFull(limits) : error;
        })
      : readSmall(request, owner));
    const issue = schemas[route].safeParse(body).error?.issues[0];
    if (!issue) return body;
    const field = issue.path.join('.') || undefined;
    throw invalid(`${field ? `\`${field}\`` : 'The request body'} ${issue.message}`, field);
  };
}
