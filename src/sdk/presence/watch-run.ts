import { randomId } from '../base/random-id.js';
import { sleep, until } from '../base/waiting.js';
import { toolsNeededNext } from '../features/plans/steps.js';
import type { Draft, RunDraft } from '../format/events.js';
import type { Conversation, Run } from '../kernel/fold/conversation.js';
import { activeRun, isBusy, isDrivenBy, isWaitingForVisitor, openQuestions } from '../kernel/fold/queries.js';
import { hasToolFor } from '../kernel/gate/validate-call.js';
import type { SessionRuntime } from '../kernel/loop/runtime.js';
import { isOfThisProfile } from './tab.js';

/** A driver that is silent but not proven gone may only be busy, so it gets this many times `takeoverMs`. */
const waitsIfFrozen = 3;
/** A card may wait for hours, and each ping to another device is a request. So one that answers gets this many waits' rest. */
const waitsIfIdle = 10;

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
  } else if (!isOwn) await waitUntilSilent(runtime, run, signal);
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
  run: Run,
  signal: AbortSignal,
): Promise<void> {
  const { driver } = run;
  const devices = isOfThisProfile(driver) ? undefined : tab.devices;
  const pingsPerWait = devices ? 1 : 4;
  let unanswered = 0;
  const unsubscribe = tab.messages.subscribe((message) => {
    if (message.type === 'pong' && message.session === log.id && message.driver === driver) unanswered = 0;
  });
  try {
    while (!signal.aborted && unanswered < pingsPerWait * waitsIfFrozen) {
      if (unanswered >= pingsPerWait && (await tab.isGone(driver))) return;
      if (devices) await devices.whenListening(signal);
      if (signal.aborted) return;
      const { takeoverMs } = settings().recovery;
      unanswered++;
      tab.post({ type: 'ping', session: log.id, driver, isRemote: !!devices });
      await sleep(takeoverMs / pingsPerWait, signal);
      if (devices && !unanswered && isWaitingForVisitor(run)) await sleep(takeoverMs * waitsIfIdle, signal);
      // A driver may die between an append and its message, or be out of the channel's reach.
      if (unanswered && !signal.aborted) await log.refresh();
    }
  } finally {
    unsubscribe();
  }
}

/** Keeps a session in step with the same one in other tabs. Returns a function that stops. */
export function syncTabs({ log, tab, live, tools }: SessionRuntime): () => void {
  const session = log.id;
  // A failure shows as the session's notice.
  const refresh = (): void => void log.refresh().catch(() => {});

  /** Claims the run of a driver that lacks the tool which it needs next, and which this tab has. */
  const takeOver = (driver: string): void => {
    const claim = (state: Conversation): Draft[] => {
      const run = activeRun(state);
      const isFree = isDrivenBy(run, driver) && !isBusy(run);
      return isFree ? [{ type: 'run-claimed', run: run.id, driver: tab.id, forced: false }] : [];
    };
    log.commit(claim).catch(() => {});
  };
  const stopListening = tab.messages.subscribe((message) => {
    if (!('session' in message) || message.session !== session) return;
    live.receive(message);
    if (message.type === 'appended') refresh();
    if (message.type === 'tool-wanted' && hasToolFor(tools, message)) takeOver(message.driver);
    if (message.type === 'ping' && message.driver === tab.id) tab.post({ ...message, type: 'pong' });
  });
  const stopFollowing = tab.changes.subscribe(() => tab.isPresent && refresh());
  return () => {
    stopListening();
    stopFollowing();
  };
}
