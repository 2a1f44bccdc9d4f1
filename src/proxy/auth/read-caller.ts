import type { Caller } from './options.js';

/** One way to know a caller. It gives nothing for a request that it does not know. */
export type Recognise = (request: Request) => Promise<Caller | undefined>;

const longestId = 256;

/** A caller with these ids, or nothing if either is there but is no id: all objects would share one name. */
export function readCaller(user: unknown, tenant: unknown): Caller | undefined {
  const given = Object.entries({ user, tenant }).filter(([, id]) => id != null);
  const isId = (id: unknown) =>
    Number.isSafeInteger(id) || (typeof id === 'string' && id !== '' && id.length <= longestId);
  if (!given.every(([, id]) => isId(id))) return undefined;
  return Object.fromEntries(given.map(([name, id]) => [name, String(id)]));
}

export function bearerToken(request: Request): string | undefined {
  return /^Bearer +(\S+)$/i.exec(request.headers.get('authorization') ?? '')?.[1];
}
