import type { Draft } from '../format/events.js';
import type { Conversation } from '../kernel/fold/conversation.js';
import { activeRun, isBusy, isDrivenBy } from '../kernel/fold/queries.js';
import { hasToolFor } from '../kernel/gate/wait-for-tool.js';
import type { SessionRuntime } from '../kernel/loop/runtime.js';

/** Keeps a session in step with the same one in other tabs. Returns a function that stops. */
export function syncTabs({ log, tab, live, tools }: SessionRuntime): () => void {
  const session = log.id;
  // A failure shows as the session's notice.
  const refresh = (): void => void log.refresh().catch(() => {});
  // Never unsubscribed: other tabs must also be told of an outcome that is recorded after the session has closed.
  log.appends.subscribe(() => tab.post({ type: 'appended', session }));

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
