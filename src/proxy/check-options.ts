import * as z from 'zod/mini';
import { amount, callback, check, group, must, text } from './option-error.js';
import type { ProxyOptions } from './options.js';

const byItsOwnPart = z.optional(z.unknown());

const schema = group({
  upstream: byItsOwnPart,
  models: byItsOwnPart,
  embeddingModels: byItsOwnPart,
  allowedOrigins: byItsOwnPart,
  auth: byItsOwnPart,
  trustedProxies: byItsOwnPart,
  limits: z.optional(group({ user: byItsOwnPart, tenant: byItsOwnPart, total: byItsOwnPart })),
  redis: z.optional(
    group({
      client: must('be an ioredis or redis client.', (client) => typeof Object(client).eval === 'function'),
      keyPrefix: z.optional(text),
      whenDown: z.optional(z.enum(['refuse', 'count-locally'], 'must be "refuse" or "count-locally".')),
    }),
  ),
  systemPrompt: z.optional(text),
  maxOutputTokens: z.optional(amount),
  maxBodyBytes: z.optional(amount),
  keepAliveMs: z.optional(amount),
  onRequestEnd: z.optional(callback),
  onWarning: z.optional(callback),
});

/** Throws an `OptionError` for an unknown or wrong setting. Each guard checks its own as it is made. */
export function checkOptions(options: ProxyOptions): void {
  check('', schema, options);
}
