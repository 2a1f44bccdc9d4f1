import { randomId } from '../base/random-id.js';
import { sleep, until } from '../base/waiting.js';
import { toolsNeededNext } from '../features/plans/steps.js';
import type { RunDraft } from '../format/events.js';
import type { Run } from '../kernel/fold/conversation.js';
import { activeRun, openQuestions } from '../kernel/fold/queries.js';
import type { SessionRuntime } from '../kernel/loop/runtime.js';

const pingsPerWait = 4;
/** A driver that is silent but not proven gone may only be busy, so it gets this many times `takeoverMs`. */
const waitsIfFrozen = 3;

/**
 * Watches a run that another tab drives, and takes it over if that tab is gone or frozen. The caller
 * aborts `signal` when the run changes, since any change is a sign of life.
 */
export async function watchRun(runtime: SessionRuntime, run: Run, signal: AbortSignal): Promise<void> {
  const { log, tab, tools } = runtime;
  const isOwn = run.driver === tab.id || !!tab.departureOf(run.driver);
  const hasTools = (): boolean => isOwn || toolsNeededNext(run).every((address) => tools.isReady(address));

  if (run.pause) {
    const mayClaim = (): boolean => run.pause?.reason === 'orphaned' && hasTools();
    await until(mayClaim, tools.changes.subscribe, { signal });
  } else if (!isOwn) await waitUntilSilent(runtime, run.driver, signal);
  if (signal.aborted) return;

  const forced = !(await tab.isGone(run.driver));
  const waitsForOthers = openQuestions(run).some(({ kind }) => kind === 'outside-approval');
  const isOld =
    !waitsForOthers && Math.abs(Date.now() - run.updatedAt) > runtime.settings().recovery.oldAfterMs;
  const event: RunDraft =
    run.damaged || (!isOld && hasTools())
      ? { type: 'run-claimed', driver: tab.id, forced }
      : { type: 'run-paused', id: randomId(), reason: isOld ? 'old' : 'orphaned', forced };
  await log.commit((state) =>
    !signal.aborted && activeRun(state) === run ? [{ ...event, run: run.id }] : [],
  );
}

/**
 * The watcher asks and the driver answers, because browsers throttle a background tab's timers but not
 * its messages. Counting pings, not time, keeps a watcher that was itself frozen from blaming the driver.
 */
async function waitUntilSilent(
  { log, tab, settings }: SessionRuntime,
  driver: string,
  signal: AbortSignal,
): Promise<void> {
  let unanswered = 0;
  const unsubscribe = tab.messages.subscribe((message) => {
    if (message.type === 'pong' && message.session === log.id && message.driver === driver) unanswered = 0;
  });
  try {
    while (!signal.aborted && unanswered < pingsPerWait * waitsIfFrozen) {
      if (unanswered >= pingsPerWait && (await tab.isGone(driver))) return;
      unanswered++;
      tab.post({ type: 'ping', session: log.id, driver });
      await sleep(settings().recovery.takeoverMs / pingsPerWait, signal);
      // A driver may die between an append and its message, or be out of the channel's reach.
      if (unanswered && !signal.aborted) await log.refresh();
    }
  } finally {
    unsubscribe();
  }
}
