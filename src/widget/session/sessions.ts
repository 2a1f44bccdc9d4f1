import type { Agent, Session } from '../../sdk/index.js';
import { recall, remember } from './tab-storage.js';

/** The session that the visitor chose in this tab, or else the latest. */
export async function sessionToShow(agent: Agent, scope: string): Promise<Session> {
  const chosen = recall(`session:${scope}`);
  try {
    return await agent.session(chosen);
  } catch (error) {
    if (Object(error).code !== 'no_such_session') throw error;
    // While another tab signs out, even the latest can vanish between being listed and being read.
    if (!chosen) return agent.newSession();
    choose(scope, '');
    return sessionToShow(agent, scope);
  }
}

/** Makes a page load in this tab come back to a session, although another may be newer. */
export function choose(scope: string, id: string) {
  remember(`session:${scope}`, id);
}

/** Stops all of a session's runs, so that nothing carries on out of sight. */
export async function leave(session?: Session) {
  try {
    await session?.stop();
    // The first call spares the runs that wait for an outside approver, if there is any other.
    if (session?.state.pending.length) await session.stop();
  } catch {
    // A session whose storage has failed must not hold the visitor in it.
  }
}
