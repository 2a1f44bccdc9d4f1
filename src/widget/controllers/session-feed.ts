import type { Session, SessionState } from '../../sdk/index.js';

const paintIntervalMs = 50;

/**
 * Passes on a session's state now and at each change, until the returned function is called.
 * Changes to the streaming reply alone are passed on at most twenty times a second.
 */
export function feed(session: Session, show: (state: SessionState) => void): () => void {
  let shown = session.state;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const flush = () => {
    clearTimeout(timer);
    timer = undefined;
    shown = session.state;
    show(shown);
  };
  const unsubscribe = session.subscribe(({ runs, pending, notice }) => {
    if (runs !== shown.runs || pending !== shown.pending || notice !== shown.notice) flush();
    else timer ??= setTimeout(flush, paintIntervalMs);
  });
  show(shown);
  return () => {
    clearTimeout(timer);
    unsubscribe();
  };
}
