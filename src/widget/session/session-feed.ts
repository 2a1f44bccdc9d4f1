import type { RunState, Session, SessionState } from '../../sdk/index.js';

const paintIntervalMs = 50;

const idsOf = (pending: SessionState['pending']) => pending.map(({ id }) => id).join();

function onlyProgressed(before: SessionState['runs'], after: SessionState['runs']): boolean {
  const goesOn = (run: RunState, earlier?: RunState) =>
    run === earlier || (run.id === earlier?.id && run.status === 'running' && earlier.status === 'running');
  return (
    before === after ||
    (before.length === after.length && after.every((run, index) => goesOn(run, before[index])))
  );
}

/**
 * Passes on a session's state now and at each change, until the returned function is called.
 * Changes within a run that is under way, to its reply or its calls, are passed on at most twenty times a second.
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
    const hasSameCards = idsOf(pending) === idsOf(shown.pending);
    if (!onlyProgressed(shown.runs, runs) || !hasSameCards || notice !== shown.notice) flush();
    else timer ??= setTimeout(flush, paintIntervalMs);
  });
  show(shown);
  return () => {
    clearTimeout(timer);
    unsubscribe();
  };
}
