import type { Draft } from '../format/events.js';
import type { Conversation } from '../kernel/fold/conversation.js';
import { activeRun, isBusy, isDrivenBy } from '../kernel/fold/queries.js';
import { hasToolFor } from '../kernel/gate/wait-for-tool.js';
import type { SessionRuntime } from '../kernel/loop/runtime.js';
import type { Tab } from './tab.js';

/** What other tabs may have done to a session while `read` ran, before `syncTabs` could listen for it. */
export async function changesDuring(
  tab: Tab,
  session: string,
  read: () => Promise<unknown>,
): Promise<{ appended: boolean; deleted: boolean }> {
  const changes = { appended: false, deleted: false };
  const stopListening = tab.messages.subscribe((message) => {
    if ('session' in message && message.session !== session) return;
    changes.appended ||= message.type === 'appended';
    changes.deleted ||= message.type === 'deleted' || message.type === 'signed-out';
  });
  // A page hears nothing while it is in the back/forward cache.
  const stopFollowing = tab.changes.subscribe(() => {
    changes.appended = true;
  });
  await read().finally(() => {
    stopListening();
    stopFollowing();
  });
  return changes;
}

/** Keeps a session in step with the same one in other tabs. Returns a function that stops. */
export function syncTabs({ log, tab, live, tools }: SessionRuntime): () => void {
  const session = log.id;
  // A failure shows as the session's notice.
  const refresh = (): void => void log.refresh().catch(() => {});
  // This one outlives the session: an outcome that arrives after closing is still news to the others.
  log.appends.subscribe(() => tab.post({ type: 'appended', session }));

  /** The driver lacks the tool that its run needs next. */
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
