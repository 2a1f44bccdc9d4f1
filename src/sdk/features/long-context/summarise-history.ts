import type { Call } from '../../kernel/fold/call.js';
import type { Run, Thread } from '../../kernel/fold/conversation.js';
import { closingWords } from '../../kernel/turn/prompt/exchanges.js';
import { allSteps } from '../plans/steps.js';
import { digest, type Folded } from './transcript-summary.js';

/** How far back a digest looks, so that its cost does not grow with the session. */
const digestedRuns = 200;

/** The first message that is kept, after a digest in `tokens` of the `cut` exchanges before it. */
export function withDigest(
  content: string | null,
  { earlier, run, thread }: { earlier: Run[]; run: Run; thread: Thread },
  cut: number,
  tokens: number,
): string {
  const end = Math.min(cut, earlier.length);
  const folded = earlier.slice(Math.max(0, end - digestedRuns), end).map(
    (old): Folded => ({
      run: old,
      calls: old.calls.all().filter(isKnownToRun),
      steps: allSteps(old).filter(({ owner }) => !owner.madeIn),
      answer: closingWords(old),
    }),
  );
  if (cut > end) folded.push(foldTurns(run, thread, cut - end));
  const note =
    cut > end ? '\n\n(You have begun this request. The record above includes your work so far.)' : '';
  return `${digest(folded, end > 1 ? earlier.find(({ externalCall }) => !externalCall)?.input : undefined, tokens - 25)}\n\n${content}${note}`;
}

/** Of what happened inside sub-agents, the run's own thread hears only of writes. */
function isKnownToRun({ madeIn, kind, writes, attempt }: Call): boolean {
  return !madeIn || (kind === 'tool' && writes && attempt > 0);
}

/** Calls are stored in the order they were made, so those before the first kept turn's are the folded ones. */
function foldTurns(run: Run, thread: Thread, count: number): Folded {
  const all = run.calls.all();
  const [firstKept] = thread.turns.slice(count).flatMap(({ calls }) => calls);
  const before = firstKept
    ? all.slice(
        0,
        all.findIndex(({ id }) => id === firstKept),
      )
    : all;
  const calls = before.filter((call) => (thread.depth ? call.thread === thread.id : isKnownToRun(call)));
  const own = new Set(calls.flatMap((call) => (call.thread === thread.id ? call.id : [])));
  const feedback = thread.turns.slice(0, count).findLast(({ problem }) => problem)?.problem;
  return {
    run,
    calls,
    steps: allSteps(run).filter(({ owner }) => own.has(owner.id)),
    feedback,
    reader: thread.agent?.call,
  };
}
