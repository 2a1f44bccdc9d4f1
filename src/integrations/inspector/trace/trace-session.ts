import { AgentError, messageOf } from '../../../sdk/base/errors.js';
import { inSlices } from '../../../sdk/base/waiting.js';
import { countPlanChecks } from '../../../sdk/features/plans/count-plan-checks.js';
import type { SessionEvent } from '../../../sdk/format/events.js';
import { readExport } from '../../../sdk/format/import-records.js';
import type { SessionExport } from '../../../sdk/index.js';
import { emptyConversation } from '../../../sdk/kernel/fold/conversation.js';
import { reduce } from '../../../sdk/kernel/fold/reduce.js';
import { titleOf } from '../../../sdk/kernel/view/view.js';
import { Attempts } from './attempts.js';
import { runTree, sumUsage } from './run-tree.js';
import type { RunPlanChecks, Span, Trace } from './span.js';

export const maxRecords = 50_000;
const eventsInSlice = 100;
const mostSeconds = 10;
/** One event can cost the square of this, and cannot be paused. */
const mostListed = 40_000;

const refusal = (cause: string): AgentError =>
  new AgentError('invalid_import', `This cannot be traced: ${cause}.`);

/**
 * Derives spans from what `session.export()` gave, as data or as text. It reads no clock and changes
 * nothing. Throws an `AgentError`, `invalid_import` or `newer_format`, that names the cause.
 */
export function traceSession(data: SessionExport | string): Trace {
  const work = tracing(data, () => {});
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}

/**
 * `traceSession` for a page. Forged records can make the fold's cost grow with the square of their number, so
 * this lets the page respond meanwhile, and gives up at a deadline.
 */
export function traceInSlices(data: SessionExport | string, signal?: AbortSignal): Promise<Trace> {
  const deadline = performance.now() + mostSeconds * 1000;
  const check = (): void => {
    if (signal?.aborted) throw refusal('it is no longer wanted');
    if (performance.now() > deadline) throw refusal(`its records take over ${mostSeconds} seconds to read`);
  };
  return inSlices(tracing(data, check, mostListed));
}

/** Refuses a run whose records list too many calls, steps and the like. */
function checkLists(events: SessionEvent[], most: number): void {
  const counts = new Map<string, number>();
  for (const event of events) {
    if (!('run' in event)) continue;
    let count = counts.get(event.run) ?? 0;
    const undone = event.type === 'message' ? event.undo?.calls : undefined;
    // A tool's result may be a list of any length, which the fold never looks into.
    const { calls, steps, items, order, remove, corrections } = Object(event);
    for (const list of [calls, steps, items, order, remove, corrections, undone]) count += list?.length ?? 0;
    if (count > most) throw refusal(`one run lists over ${most} calls, steps and other items`);
    counts.set(event.run, count);
  }
}

/** Yields where it can pause. `check` is called often, and throws to end the work. */
function* tracing(
  data: SessionExport | string,
  check: () => void,
  maxListed = Infinity,
): Generator<void, Trace> {
  try {
    const { events } = readExport(data, maxRecords);
    checkLists(events, maxListed);
    const byRun = new Map<string, Attempts>();
    let conversation = emptyConversation;
    for (let from = 0; from < events.length; from += eventsInSlice) {
      yield check();
      conversation = reduce(conversation, events.slice(from, from + eventsInSlice), (run, event) => {
        check();
        if (!byRun.has(run.id)) byRun.set(run.id, new Attempts());
        byRun.get(run.id)?.observe(run, event);
      });
    }
    const runs: Span[] = [];
    const planChecks: RunPlanChecks[] = [];
    for (const run of conversation.runs) {
      yield check();
      const attempts = byRun.get(run.id) as Attempts;
      // A later run can end this one with no event of its own.
      attempts.sweep(run);
      runs.push(runTree(run, attempts, check));
      const { repairs: _, failureCodes, ...counts } = countPlanChecks(run.calls.all());
      if (counts.checks)
        planChecks.push({ runId: run.id, ...counts, failureCodes: Object.fromEntries(failureCodes) });
    }
    const { updatedAt, damagedRecords } = conversation;
    const reports = [...conversation.reports];
    return {
      title: titleOf(conversation),
      runs,
      reports,
      usage: sumUsage(runs),
      planChecks,
      updatedAt,
      damagedRecords,
    };
  } catch (error) {
    throw error instanceof AgentError
      ? error
      : refusal(`its records contradict each other (${messageOf(error)})`);
  }
}

export const flagAbove = 0.3;

/** What `sumPlanChecks` gives. */
export interface PlanCheckTotals {
  /** Plans and revisions that were checked, and those of them that were rejected. */
  checks: number;
  rejected: number;
  /** The share of first drafts that were accepted. */
  passRate?: number;
  /** The share of the other first drafts that the model went on to repair. */
  repairRate?: number;
  /** Commonest first. `count` is of rejected plans with that error code, and `share` is `count / rejected`. */
  failureCodes: { code: string; count: number; share: number; flagged: boolean }[];
}

/** Sums the plan checks of many sessions, and flags each error code found in over 30% of rejected plans. */
export function sumPlanChecks(traces: readonly Trace[]): PlanCheckTotals {
  // A session and a copy of it share their runs, and the fuller record of each counts once.
  const runs = new Map<string, RunPlanChecks>();
  for (const run of traces.flatMap(({ planChecks }) => planChecks)) {
    if (run.checks > (runs.get(run.runId)?.checks ?? 0)) runs.set(run.runId, run);
  }
  const sum = (key: 'checks' | 'drafts' | 'passed' | 'repaired'): number =>
    [...runs.values()].reduce((total, run) => total + run[key], 0);
  const [checks, drafts, passed, repaired] = [sum('checks'), sum('drafts'), sum('passed'), sum('repaired')];
  const rejected = checks - passed - repaired;
  const codes = new Map<string, number>();
  for (const { failureCodes } of runs.values())
    for (const [code, count] of Object.entries(failureCodes)) codes.set(code, (codes.get(code) ?? 0) + count);
  return {
    checks,
    rejected,
    passRate: drafts ? passed / drafts : undefined,
    repairRate: drafts > passed ? repaired / (drafts - passed) : undefined,
    failureCodes: [...codes]
      .map(([code, count]) => ({
        code,
        count,
        share: count / rejected,
        flagged: count / rejected > flagAbove,
      }))
      .sort((a, b) => b.count - a.count),
  };
}
