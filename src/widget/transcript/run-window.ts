import type { SessionState } from '../../sdk/index.js';
import { isUnfinished } from '../session/activity.js';

const runsAtOnce = 6;
const mostWhileFollowing = 30;

/** Which runs of a conversation are rendered: the newest, and as many before them as the reader has come near. */
export class RunWindow {
  /** The position of the first. */
  start = 0;

  #shown?: SessionState;

  /** Takes in a new state. Old runs are let go only as a new one arrives, and only behind a reader at the end. */
  update(state: SessionState | undefined, following: boolean) {
    const before = this.#shown;
    this.#shown = state;
    if (!state || state.runs === before?.runs) return;
    const { id, runs } = state;
    if (id !== before?.id) this.start = runs.length;
    else if (following && runs.length > before.runs.length)
      this.start = Math.max(this.start, runs.length - mostWhileFollowing);
    this.reach(runs.length - runsAtOnce);
    // A run that is under way may hold a card, which must be there to be answered.
    const open = runs.findIndex(isUnfinished);
    if (open >= 0) this.reach(open);
  }

  /** Takes in a few more. */
  widen() {
    this.reach(this.start - runsAtOnce);
  }

  /** Takes in the run at this position, and all after it. */
  reach(position: number) {
    this.start = Math.max(0, Math.min(this.start, position));
  }
}
