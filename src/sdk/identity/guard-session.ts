import type { Session } from '../api/agent.js';
import type { RunResult, SessionState } from '../api/session-state.js';
import { AgentError, type Fault } from '../base/errors.js';
import { Listeners } from '../base/waiting.js';
import { noUsage } from '../kernel/fold/usage.js';
import type { Presence } from './active-user.js';

export const userChanged: Fault = {
  code: 'user_changed',
  message: 'The user has signed out. Their conversation is kept, and carries on when they are back.',
};
const userUnverified: Fault = {
  code: 'user_unverified',
  message: 'The endpoint cannot say who is signed in. Nothing more is done until it can.',
};

/**
 * A session as its user's alone. What a person asks of it is taken only once they are known to be that user, or it would
 * run in the user's name later. When the user leaves, it shows nothing more.
 */
export function guardSession(session: Session, presence: Presence): Session {
  const listeners = new Listeners<SessionState>();
  const view = (): SessionState => {
    if (presence.hasLeft) return { id: session.id, title: '', runs: [], pending: [], notice: userChanged };
    return presence.isAwaited ? { notice: userUnverified, ...session.state } : session.state;
  };
  let state = view();
  const publish = (): void => {
    state = view();
    listeners.emit(state);
  };
  session.subscribe(publish);
  presence.changes.subscribe(publish);

  const stopped = (run?: RunResult): RunResult => ({
    ...{ id: '', text: '', usage: { ...noUsage }, ...run },
    ...{ status: 'stopped', reason: userChanged.code, error: userChanged },
  });
  const refuse = (): never => {
    throw new AgentError(userChanged.code, userChanged.message);
  };
  const guard =
    <Args extends unknown[], Result>(
      check: 'look' | 'insist' | 'settle',
      action: (...args: Args) => Promise<Result>,
      otherwise: () => Result,
    ) =>
    async (...args: Args): Promise<Result> => {
      if ((presence.hasSignIn && !(await presence[check]())) || presence.hasLeft) return otherwise();
      const result = await action(...args);
      const isCutShort = presence.hasLeft && Object(result).reason === 'agent_closed';
      return isCutShort ? (stopped(result as RunResult) as Result) : result;
    };

  return {
    id: session.id,
    get state() {
      return state;
    },
    subscribe: listeners.subscribe,
    // A message is kept while the connection is down. What it starts waits for the user to be confirmed.
    send: guard('look', session.send, stopped),
    edit: guard('look', session.edit, stopped),
    regenerate: guard('look', session.regenerate, stopped),
    rate: guard('look', session.rate, refuse),
    rename: guard('look', session.rename, refuse),
    export: guard('look', session.export, refuse),
    callTool: guard('look', session.callTool, refuse),
    resume: guard('look', session.resume, stopped),
    continue: guard('look', session.continue, stopped),
    respond: guard('insist', session.respond, () => false),
    approve: guard('insist', session.approve, () => false),
    deny: guard('look', session.deny, () => false),
    stop: guard('settle', session.stop, () => {}),
  };
}
