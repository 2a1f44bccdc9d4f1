import type { SessionInfo } from '../journal/journal.js';
import type { Tab } from '../presence/tab.js';

/** Another tab appends many times a second while it works, so the list is read at most this often. */
const checkEveryMs = 300;

const waitsIn = (sessions: SessionInfo[]): string =>
  sessions
    .flatMap(({ id, activity = '' }) => (/visitor|approver/.test(activity) ? id + activity : []))
    .sort()
    .join();

/**
 * Calls `onChange` when another tab's change makes a session begin or end a wait for a person. A tab gets no message
 * for its own appends, so pass those to the returned function.
 */
export function watchWaits(
  tab: Tab,
  list: () => Promise<SessionInfo[]>,
  onChange: () => void,
): (info: SessionInfo) => void {
  let known: string | undefined;
  let isDue = false;
  const check = async (): Promise<void> => {
    isDue = false;
    const waits = await list().then(waitsIn, () => known);
    if (waits === known) return;
    known = waits;
    onChange();
  };
  tab.messages.subscribe(({ type }) => {
    if (isDue || (type !== 'appended' && type !== 'deleted')) return;
    isDue = true;
    setTimeout(check, checkEveryMs);
  });
  return (info) => {
    const wait = waitsIn([info]);
    const isKnown = wait ? known?.includes(wait) : !known?.includes(info.id);
    if (!isKnown) known = undefined;
  };
}
