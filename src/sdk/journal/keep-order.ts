import type { Journal, SessionInfo } from './journal.js';

const rankOf = ({ order, updatedAt }: SessionInfo): number => order ?? updatedAt;
export const latestFirst = (a: SessionInfo, b: SessionInfo): number => rankOf(b) - rankOf(a);

/**
 * Keeps the session that was last appended to at the top of its scope's list, even if the clock has stepped back: where
 * `updatedAt` would not put it there, its info gets an `order`. Call `expire` when another tab has appended.
 */
export function keepOrder(journal: Journal, ownScope: string): Journal & { expire(): void } {
  let latest: SessionInfo | undefined;
  let isKnown = false;
  const trackLatest = (info: SessionInfo): void => {
    if (!latest || rankOf(info) > rankOf(latest)) latest = info;
  };

  async function list(scope: string): Promise<SessionInfo[]> {
    const sessions = (await journal.list(scope)).filter((info) => typeof info?.id === 'string');
    if (scope === ownScope) {
      isKnown = true;
      sessions.forEach(trackLatest);
    }
    return sessions;
  }

  return {
    list,
    read: (scope, id, from) => journal.read(scope, id, from),
    delete: (scope, id) => journal.delete(scope, id),
    async append(scope, given, position, records) {
      // The order is not worth failing an append for.
      if (!isKnown) await list(ownScope).catch(() => {});
      const order = latest ? rankOf(latest) + (latest.id === given.id ? 0 : 1) : 0;
      const info = order > given.updatedAt ? { ...given, order } : given;
      trackLatest(info);
      return journal.append(scope, info, position, records);
    },
    expire() {
      isKnown = false;
    },
  };
}
