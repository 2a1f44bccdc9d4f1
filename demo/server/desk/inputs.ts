import type { Context } from 'hono';
import * as z from 'zod';
import { longestText } from '../../desk/records.js';
import { DeskError } from './desk-error.js';

const key = z.string().regex(/^[!-~]{1,200}$/);
const orderId = z.string().regex(/^[A-Z]{2}-\d{1,8}$/);
const text = z.string().trim().min(1).max(longestText);
const items = z.array(z.string().min(1).max(80)).max(20);

export const claim = z.strictObject({ orderId, items: items.min(1), amountCents: z.int().positive() });
export const reviewRequest = claim.extend({ id: key, request: text });
export const caseRequest = z.discriminatedUnion('kind', [
  z.strictObject({ orderId, kind: z.literal('exchange'), items: items.min(1), request: text }),
  z.strictObject({ orderId, kind: z.literal('complaint'), items: items.max(0), request: text }),
]);
export const withdrawal = z.strictObject({ id: key });
export const nothing = z.strictObject({});
export const decision = z.discriminatedUnion('approved', [
  z.strictObject({ approved: z.literal(true), reason: text.optional() }),
  z.strictObject({ approved: z.literal(false), reason: text }),
]);

export async function readBody<Value>(context: Context, schema: z.ZodType<Value>): Promise<Value> {
  const body = await context.req.json().catch(() => undefined);
  const { success, data, error } = schema.safeParse(body);
  if (success) return data;
  const [issue] = error.issues;
  throw new DeskError(400, 'invalid_request', `${issue?.path.join('.') || 'body'}: ${issue?.message}`);
}

export function readKey(context: Context): string {
  const { success, data } = key.safeParse(context.req.header('idempotency-key'));
  if (success) return data;
  throw new DeskError(400, 'invalid_key', 'Send an Idempotency-Key of 1 to 200 visible ASCII characters.');
}
