import type { Agent, Session, SessionState } from 'agent-chat';
import type { DeskClient } from './desk-client.js';

/**
 * Takes a request off the supervisor's page once the run that waited for it is over. It watches the state
 * and not `run-end`, which only the driving tab hears: a run that waits across a reload has none.
 */
export async function withdrawLeftovers(agent: Agent, desk: DeskClient) {
  const watched = new Set<string>();
  const asking = new Set<string>();

  function review({ pending, runs }: SessionState) {
    for (const { kind, runId } of pending) if (kind === 'outside-approval') asking.add(runId);
    for (const { id, status } of runs) {
      // A run that failed or met a limit can be carried on, and then needs its approval.
      const isOver = status === 'completed' || status === 'stopped';
      // If this is lost, the request stays in the queue, and approving it there pays nothing.
      if (isOver && asking.delete(id)) desk.withdraw(id).catch(() => {});
    }
  }

  function watch(session: Session) {
    if (watched.has(session.id)) return;
    watched.add(session.id);
    session.subscribe(review);
    review(session.state);
  }

  agent.on('run-start', ({ sessionId }) => agent.session(sessionId).then(watch));
  watch(await agent.session());
}
