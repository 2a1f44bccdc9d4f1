import type { Journal, SessionInfo } from './journal.js';

/** Keeps sessions for as long as the page or process lives. Agents that are given the same one share it. */
export function memoryJournal(): Journal {
  const scopes = new Map<string, Map<string, { info: SessionInfo; records: string[] }>>();
  return {
    async read(scope, sessionId, from) {
      const records = scopes.get(scope)?.get(sessionId)?.records ?? [];
      return records.slice(from).map((record) => JSON.parse(record));
    },
    async append(scope, info, position, added) {
      const sessions = scopes.get(scope) ?? new Map();
      const records = sessions.get(info.id)?.records ?? [];
      if (records.length !== position) return false;
      for (const record of added) records.push(JSON.stringify(record));
      scopes.set(scope, sessions.set(info.id, { info: { ...info }, records }));
      return true;
    },
    async list(scope) {
      return [...(scopes.get(scope)?.values() ?? [])].map(({ info }) => ({ ...info }));
    },
    async delete(scope, sessionId) {
      scopes.get(scope)?.delete(sessionId);
    },
  };
}
