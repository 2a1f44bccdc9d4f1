import type { ReactiveControllerHost } from 'lit';
import type { RunState, SessionState } from '../../sdk/index.js';
import { isForVisitor, isUnfinished } from '../session/activity.js';
import { recall, remember } from '../session/tab-storage.js';

export interface News {
  run: RunState;
  kind: 'ended' | 'asks';
}

/**
 * Watches the runs that have waited for an outside approver. They go on later, above newer messages or
 * behind a closed panel, where nobody is looking. What has not been seen outlasts a page load.
 */
export class LateNews {
  readonly #host: ReactiveControllerHost;
  #key = '';
  #watched: string[] = [];

  constructor(host: ReactiveControllerHost) {
    this.#host = host;
  }

  /** The oldest piece of news. `onShow` says whether the panel is open. */
  read(state: SessionState | undefined, onShow: boolean): News | undefined {
    if (!state) return undefined;
    const { id, runs, pending } = state;
    if (this.#key !== `late:${id}`) {
      this.#key = `late:${id}`;
      this.#watched = recall(this.#key)?.split(' ') ?? [];
    }
    const isPlain = (run: RunState) => onShow && run === runs.at(-1);
    const watched = runs.filter((run) => {
      if (pending.some((item) => item.runId === run.id && !isForVisitor(item))) return true;
      if (!this.#watched.includes(run.id)) return false;
      return isUnfinished(run) || (run.status !== 'stopped' && !isPlain(run));
    });
    this.#keep(watched.map((run) => run.id));

    const asks = (run: RunState) => pending.some((item) => item.runId === run.id && isForVisitor(item));
    const asking = watched.find((run) => asks(run) && !isPlain(run));
    const run = asking ?? watched.find((run) => !isUnfinished(run));
    return run && { run, kind: asking ? 'asks' : 'ended' };
  }

  /** News of a question stays until it is answered. */
  readonly dismiss = ({ run, kind }: News) => {
    if (kind === 'ended') this.#keep(this.#watched.filter((id) => id !== run.id));
    this.#host.requestUpdate();
  };

  #keep(ids: string[]) {
    if (ids.join(' ') !== this.#watched.join(' ')) remember(this.#key, ids.join(' '));
    this.#watched = ids;
  }
}
