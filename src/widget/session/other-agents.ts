import type { SessionState } from '../../sdk/index.js';
import { isForVisitor } from './activity.js';

/**
 * Makes a test that holds once for each new wait of another agent's call: for its own card, or behind one of
 * the visitor's. They did not ask for that call, so they are not looking at the panel.
 */
export function watchOtherAgents(): (state: SessionState | undefined) => boolean {
  let seen = '';
  return (state) => {
    const card = state?.pending.find(isForVisitor);
    const isHeldUp =
      card &&
      state?.runs.some((run) => run.externalCall && (run.id === card.runId || run.status === 'queued'));
    if (!isHeldUp || card.id === seen) return false;
    seen = card.id;
    return true;
  };
}
