import { createHash } from 'node:crypto';
import * as z from 'zod/mini';
import { check, group, must, OptionError, text } from '../option-error.js';
import type { Auth } from './options.js';
import { bearerToken, notAccepted, type Recognise } from './read-caller.js';

type ApiKeys = Extract<Auth, { apiKeys: unknown }>['apiKeys'];

const key = must(
  'be at least 16 ASCII characters, with no spaces.',
  (value) => typeof value === 'string' && /^[!-~]{16,}$/.test(value),
);
const schema = z.array(
  group({ key, user: text, tenant: z.optional(text) }),
  'must be a list of { key, user, tenant }.',
);

/** Keys are looked up by digest, so the time that a lookup takes says nothing of them. */
const digest = (secret: string) => createHash('sha256').update(secret).digest('base64');

export function byApiKey(keys: ApiKeys): Recognise {
  check('auth.apiKeys', schema, keys);
  const callers = new Map(keys.map(({ key, ...caller }) => [digest(key), caller]));
  if (callers.size < keys.length) throw new OptionError('auth.apiKeys', 'has the same key twice.');
  return async (request) => {
    const token = bearerToken(request);
    if (!token) return undefined;
    const caller = callers.get(digest(token));
    if (!caller) throw notAccepted('The token is not one of `auth.apiKeys`.');
    return { ...caller };
  };
}
