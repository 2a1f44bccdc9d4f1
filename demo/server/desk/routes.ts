import { type Context, Hono, type MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import type { ZodType } from 'zod';
import { type Account, accountsOf, type Role } from '../../accounts.js';
import type { Queue } from '../../desk/records.js';
import { inLanguage, t } from '../../language.js';
import { localDay } from '../../site/data/calendar.js';
import { detectLanguage, languageOf } from '../choose-language.js';
import type { Sessions } from '../sessions.js';
import { DeskError } from './desk-error.js';
import * as inputs from './inputs.js';
import { readBody, readKey } from './inputs.js';
import { createLedger, type Ledger } from './ledger.js';

type Act<Body> = (caller: Account, body: Body, context: Context) => unknown;

/** The refund desk's API, for pages served from `origins`. The session decides whose ledger a request reaches. */
export function deskRoutes(
  origins: readonly string[],
  sessions: Sessions,
  today: () => string = localDay,
): Hono {
  const ledgers = new Map<string, Ledger>();
  const reset = (customer: Account) => void ledgers.set(customer.id, createLedger(customer, today));
  accountsOf('member').forEach(reset);

  const desk = new Hono();
  desk.onError((error, context) => {
    if (!(error instanceof DeskError)) throw error;
    return context.json({ error: { code: error.code, message: error.message } }, error.status);
  });
  desk.use(sameOrigin(origins), bodyLimit({ maxSize: 8192, onError: tooLarge }), detectLanguage);

  /** A page names the account that it was opened for, which another tab may since have switched. */
  function callerOf({ req }: Context, role: Role): Account {
    const account = sessions.accountOf(req.raw, role);
    if (account && account.id === (req.header('x-account') ?? account.id)) return account;
    throw new DeskError(401, 'signed_out', t('Sign in again.', '请重新登录。'));
  }
  function ledgerOf(customerId = ''): Ledger {
    const ledger = ledgers.get(customerId);
    if (ledger) return ledger;
    throw new DeskError(404, 'not_found', 'There is no such customer.');
  }

  /** Adds routes that only someone signed in with this role can reach. */
  function routesFor(role: Role) {
    const answer = <Body>(context: Context, body: Body, act: Act<Body>) =>
      Response.json(
        inLanguage(languageOf(context), () => act(callerOf(context, role), body, context)) ?? null,
      );
    return {
      get: (path: string, act: Act<string>) =>
        desk.get(path, (context) => answer(context, context.req.param('key') ?? '', act)),
      post: <Body>(path: string, schema: ZodType<Body>, act: Act<Body>) =>
        desk.post(path, async (context) => answer(context, await readBody(context, schema), act)),
    };
  }

  const { get, post } = routesFor('member');
  get('/statement', ({ id }) => ledgerOf(id).statement());
  get('/refunds/:key', ({ id }, key) => ledgerOf(id).findRefund(key));
  get('/cases/:key', ({ id }, key) => ledgerOf(id).findCase(key));
  get('/reviews/:key', ({ id }, key) => ledgerOf(id).findReview(key));
  post('/refunds', inputs.claim, ({ id }, claim, context) => ledgerOf(id).refund(readKey(context), claim));
  post('/cases', inputs.caseRequest, ({ id }, request, context) =>
    ledgerOf(id).openCase(readKey(context), request),
  );
  post('/reviews', inputs.reviewRequest, ({ id }, request) => ledgerOf(id).openReview(request));
  post('/withdrawals', inputs.withdrawal, ({ id }, request) => ledgerOf(id).withdraw(request.id));
  post('/reset', inputs.nothing, reset);

  const staff = routesFor('staff');
  staff.get('/supervisor/queue', () => queueOf([...ledgers.values()]));
  staff.post('/supervisor/reviews/:customer/:id', inputs.decision, (_staff, decision, { req }) =>
    ledgerOf(req.param('customer')).decide(req.param('id') ?? '', decision),
  );
  staff.post('/supervisor/reset', inputs.nothing, () => accountsOf('member').forEach(reset));
  return desk;
}

const queueOf = (ledgers: Ledger[]): Queue => ({
  reviews: ledgers.flatMap((ledger) => ledger.reviews()),
  refunds: ledgers.flatMap((ledger) => ledger.statement().refunds),
  cases: ledgers.flatMap((ledger) => ledger.statement().cases),
});

/** The address is checked too, since a page whose own host name points here sends no foreign Origin. */
function sameOrigin(origins: readonly string[]): MiddlewareHandler {
  const allowed = origins.map((origin) => new URL(origin).origin);
  return ({ req }, next) => {
    const own = new URL(req.url).origin;
    const fromOwnPage =
      (req.header('origin') ?? own) === own &&
      ['same-origin', 'none'].includes(req.header('sec-fetch-site') ?? 'none');
    if (!allowed.includes(own) || !fromOwnPage) {
      throw new DeskError(403, 'origin_not_allowed', 'Only the demo’s own pages may use the refund desk.');
    }
    if (req.method === 'POST' && !/^application\/json\b/i.test(req.header('content-type') ?? '')) {
      throw new DeskError(415, 'not_json', 'Send the body as application/json.');
    }
    return next();
  };
}

function tooLarge(): never {
  throw new DeskError(413, 'too_large', 'The request is too large.');
}
