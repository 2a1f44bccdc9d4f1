import type { SessionRuntime } from '../run/runtime.js';

/** Keeps a session in step with the same one in other tabs. Returns a function that stops. */
export function syncTabs({ log, tab, live }: SessionRuntime): () => void {
  const session = log.id;
  // A failure shows as the session's notice.
  const refresh = (): void => void log.refresh().catch(() => {});
  // This one outlives the session: an outcome that arrives after closing is still news to the others.
  log.appends.subscribe(() => tab.post({ type: 'appended', session }));

  const stopListening = tab.messages.subscribe((message) => {
    if (!('session' in message) || message.session !== session) return;
    live.receive(message);
    if (message.type === 'appended') refresh();
    if (message.type === 'ping' && message.driver === tab.id) tab.post({ ...message, type: 'pong' });
  });
  const stopFollowing = tab.changes.subscribe(() => tab.isPresent && refresh());
  return () => {
    stopListening();
    stopFollowing();
  };
}
