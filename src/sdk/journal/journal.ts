import type { Json } from '../base/json.js';
import type { SessionEvent } from '../format/events.js';

/** One line of a history list. */
export interface SessionInfo {
  id: string;
  title: string;
  createdAt: number;
  updatedAt: number;
  /** Stands in for `updatedAt` when sessions are sorted. Present where the clock alone would misplace this one. */
  order?: number;
  /**
   * What is unfinished in it: a wait for the `visitor` or for an outside `approver`, a run that is `working`, or a
   * cancel that is still owed.
   */
  activity?: 'visitor' | 'approver' | 'working' | 'cancelling';
  /**
   * Whether a page load has nothing to do for it: it has no `activity`, and no write whose outcome is unknown. Like
   * `order`, it is stored and `agent.sessions()` leaves it out.
   */
  idle?: boolean;
  /** @internal For the support list, and also left out: how its latest run stands, its worst rating, and whether it was reported. */
  support?: { status?: string; rating?: 'up' | 'down'; isReported?: boolean };
}

/** A saved task is stored like a session, under an id that no session can have. */
export const taskPrefix = 'task-';
export const isTaskEntry = ({ id }: SessionInfo): boolean => String(id).startsWith(taskPrefix);

/** The default journal's IndexedDB database, and the BroadcastChannel on which it names each scope that has work. */
export const databaseName = 'agent-chat';

/**
 * Where sessions are kept: an append-only list of records for each. `scope` names one user of one
 * agent, and nothing may cross between scopes. `checkJournal` in `agent-chat/testing` tests a store.
 */
export interface Journal {
  /** The session's records from position `from` on, in order. Empty for an unknown session. */
  read(scope: string, sessionId: string, from: number): Promise<Json[]>;
  /**
   * If the session holds exactly `position` records, adds `records`, saves `info` and resolves to
   * true once both are durable. Otherwise changes nothing and resolves to false. Must be atomic.
   */
  append(scope: string, info: SessionInfo, position: number, records: Json[]): Promise<boolean>;
  /** The scope's sessions, in any order. */
  list(scope: string): Promise<SessionInfo[]>;
  /** Removes the session's records and info. An unknown session is no error. */
  delete(scope: string, sessionId: string): Promise<void>;
}

/** Under this key an `httpJournal` has its address and headers. A page may load the SDK twice. */
export const serverKey = Symbol.for('agent-chat.session-server');

/** What the engine needs beside the journal, where that is on a server. */
export interface ServerLink {
  /** False for a session that could not be uploaded, and so is still read and written on the device. */
  keeps(sessionId: string): boolean;
  /** Whether a request that failed so is to be repeated until it has an answer. */
  isTemporary(error: unknown): boolean;
  waitToRetry(attempt: number): Promise<void>;
  /** Keeps facts that the server has yet to acknowledge on the device, until `release`. */
  hold(sessionId: string, facts: SessionEvent[]): void;
  release(sessionId: string): void;
  /** Sends the server all that only this device has. */
  flush(): Promise<void>;
}
