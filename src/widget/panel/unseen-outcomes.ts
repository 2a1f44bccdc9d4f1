import type { ReactiveControllerHost } from 'lit';
import type { RunState, SessionState } from '../../sdk/index.js';
import { isForVisitor, isUnfinished } from '../session/activity.js';
import { recall, remember } from '../session/tab-storage.js';

export interface UnseenOutcome {
  run: RunState;
  kind: 'ended' | 'asks';
}

/**
 * Tracks the runs that have waited for an outside approver. They end or ask a question later, above newer messages or
 * behind a closed launcher, where nobody is looking. What the visitor has not seen is kept across page loads.
 */
export class UnseenOutcomes {
  readonly #host: ReactiveControllerHost;
  #key = '';
  #watched: string[] = [];

  constructor(host: ReactiveControllerHost) {
    this.#host = host;
  }

  /** The oldest outcome that the visitor has not seen. A question comes first. */
  read(state: SessionState | undefined, isPanelShown: boolean): UnseenOutcome | undefined {
    if (!state) return undefined;
    const { id, runs, pending } = state;
    if (this.#key !== `late:${id}`) {
      this.#key = `late:${id}`;
      this.#watched = recall(this.#key)?.split(' ') ?? [];
    }
    const isInView = (run: RunState) => isPanelShown && run === runs.at(-1);
    const watched = runs.filter((run) => {
      if (pending.some((item) => item.runId === run.id && !isForVisitor(item))) return true;
      if (!this.#watched.includes(run.id)) return false;
      return isUnfinished(run) || (run.status !== 'stopped' && !isInView(run));
    });
    this.#keep(watched.map((run) => run.id));

    const asks = (run: RunState) => pending.some((item) => item.runId === run.id && isForVisitor(item));
    const asking = watched.find((run) => asks(run) && !isInView(run));
    const run = asking ?? watched.find((run) => !isUnfinished(run));
    return run && { run, kind: asking ? 'asks' : 'ended' };
  }

  /** UnseenOutcome of a question stays until it is answered. */
  readonly dismiss = ({ run, kind }: UnseenOutcome) => {
    if (kind === 'ended') this.#keep(this.#watched.filter((id) => id !== run.id));
    this.#host.requestUpdate();
  };

  #keep(ids: string[]) {
    if (ids.join(' ') !== this.#watched.join(' ')) remember(this.#key, ids.join(' '));
    this.#watched = ids;
  }
}
