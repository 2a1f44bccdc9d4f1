import { createHash } from 'node:crypto';

/** A verified user. Having no tenant is a tenant of its own. */
export interface Owner {
  user: string;
  tenant?: string | undefined;
}

/** Rows and topics are found by digest, which fits in any index whatever the names hold. */
export const digest = (...names: (string | undefined)[]): string =>
  createHash('sha256').update(JSON.stringify(names)).digest('base64url').slice(0, 32);

// Each key begins with the verified names, so nothing that a caller chooses can reach another user's rows.
export const tenantKey = ({ tenant }: Owner): string => digest(tenant);
export const ownerKey = ({ tenant, user }: Owner): string => digest(tenant, user);
export const scopeKey = ({ tenant, user }: Owner, scope: string): string => digest(tenant, user, scope);
export const sessionKey = ({ tenant, user }: Owner, scope: string, session: string): string =>
  digest(tenant, user, scope, session);
