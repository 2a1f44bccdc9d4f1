import type { Agent, RunResult, Session } from '../../sdk/index.js';
import type { OpenForms } from './sessions.js';

/** What the parts of a `Conversation` use of it to reach the session on show. */
export interface SessionAccess {
  readonly session?: Session;
  readonly forms: OpenForms;
  onSend?: () => void;
  open(): Promise<Session>;
  withSession(action: (session: Session) => unknown): Promise<void>;
  withAgent(action: (agent: Agent) => Promise<unknown>): Promise<unknown>;
  sending(start: () => Promise<RunResult>): Promise<RunResult>;
}
