import { type Context, Hono, type MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import type { ZodType } from 'zod';
import { localDay } from '../../site/data/calendar.js';
import { DeskError } from './desk-error.js';
import * as inputs from './inputs.js';
import { readBody, readKey } from './inputs.js';
import { createLedger } from './ledger.js';

/** The refund desk's API, for pages served from `origins`. */
export function deskRoutes(origins: readonly string[], today: () => string = localDay): Hono {
  let ledger = createLedger(today);
  const desk = new Hono();
  desk.onError((error, context) => {
    if (!(error instanceof DeskError)) throw error;
    return context.json({ error: { code: error.code, message: error.message } }, error.status);
  });
  desk.use(sameOrigin(origins), bodyLimit({ maxSize: 8192, onError: tooLarge }));

  const post = <Body>(path: string, schema: ZodType<Body>, act: (body: Body, context: Context) => unknown) =>
    desk.post(path, async (context) => Response.json(act(await readBody(context, schema), context) ?? null));

  desk.get('/account', (context) => context.json(ledger.account()));
  desk.get('/refunds/:key', (context) => context.json(ledger.findRefund(context.req.param('key')) ?? null));
  desk.get('/reviews/:id', (context) => context.json(ledger.findReview(context.req.param('id')) ?? null));
  post('/refunds', inputs.claim, (claim, context) => ledger.refund(readKey(context), claim));
  post('/cases', inputs.caseRequest, (request, context) => ledger.openCase(readKey(context), request));
  post('/messages', inputs.notice, ({ refundId }) => ledger.notify(refundId));
  post('/reviews', inputs.reviewRequest, (request) => ledger.openReview(request));
  post('/withdrawals', inputs.withdrawal, ({ runId }) => ledger.withdraw(runId));

  // A real site must put these behind its staff sign-in.
  desk.get('/supervisor/queue', (context) => context.json(ledger.queue()));
  post('/supervisor/reviews/:id', inputs.decision, (decision, context) =>
    ledger.decide(context.req.param('id') ?? '', decision),
  );
  desk.post('/reset', (context) => {
    ledger = createLedger(today);
    return context.json(null);
  });
  return desk;
}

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
