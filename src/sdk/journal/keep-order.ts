import type { Journal, SessionInfo } from './journal.js';

export const rankOf = ({ order, updatedAt }: SessionInfo): number => order ?? updatedAt;

/**
 * Gives a session that is appended to an `order` above that of the scope's others, where its `updatedAt` is not: the
 * clock may have stepped back. Call `expire` when another tab has appended.
 */
export function keepOrder(journal: Journal, own: string): Journal & { expire(): void } {
  let latest: SessionInfo | undefined;
  let isKnown = false;
  const note = (info: SessionInfo): void => {
    if (!latest || rankOf(info) > rankOf(latest)) latest = info;
  };

  async function list(scope: string): Promise<SessionInfo[]> {
    const sessions = (await journal.list(scope)).filter((info) => typeof info?.id === 'string');
    if (scope === own) {
      isKnown = true;
      sessions.forEach(note);
    }
    return sessions;
  }

  return {
    list,
    read: (scope, id, from) => journal.read(scope, id, from),
    delete: (scope, id) => journal.delete(scope, id),
    async append(scope, given, position, records) {
      // The order is not worth failing an append for.
      if (!isKnown) await list(own).catch(() => {});
      const order = latest ? rankOf(latest) + (latest.id === given.id ? 0 : 1) : 0;
      const info = order > given.updatedAt ? { ...given, order } : given;
      note(info);
      return journal.append(scope, info, position, records);
    },
    expire() {
      isKnown = false;
    },
  };
}
