import { sleep } from '../../base/waiting.js';
import { followApprovals } from '../../features/approvers/outside-approvals.js';
import { watchRun } from '../../presence/watch-run.js';
import { activeRun, isDrivenBy } from '../fold/queries.js';
import { driveRun } from './drive-run.js';
import { followCancels, followUnknownOutcomes } from './follow-cancels.js';
import type { SessionRuntime } from './runtime.js';

/** Until `closed`, drives the session's active run if it is this tab's, and otherwise watches the tab that drives it. */
export function attendSession(runtime: SessionRuntime, closed: AbortSignal): void {
  const { log, tab } = runtime;
  let isDriving = false;
  let watch: { run: object; tab: string; controller: AbortController } | undefined;

  const attend = (): void => {
    const run = closed.aborted || !tab.isPresent ? undefined : activeRun(log.state);
    if (watch && watch.run === run && watch.tab === tab.id) return;
    watch?.controller.abort();
    watch = undefined;
    if (!run || isDriving) return;

    if (isDrivenBy(run, tab.id)) {
      isDriving = true;
      driveRun(runtime, run).finally(() => {
        isDriving = false;
        attend();
      });
      return;
    }
    const current = { run, tab: tab.id, controller: new AbortController() };
    const { signal } = current.controller;
    watch = current;
    watchRun(runtime, run, signal).catch(async () => {
      // The log shows why storage failed. The takeover is tried again in case the failure is transient.
      await sleep(runtime.settings().recovery.takeoverMs, signal);
      if (signal.aborted) return;
      watch = undefined;
      attend();
    });
  };

  const cleanups = [log.changes.subscribe(attend), tab.changes.subscribe(attend)];
  closed.addEventListener('abort', () => {
    for (const cleanup of cleanups) cleanup();
    attend();
  });
  attend();
  followApprovals(runtime, closed);
  followCancels({ ...runtime, signal: closed });
  followUnknownOutcomes({ ...runtime, signal: closed });
}
