import type { RunPlanChecks, Trace } from './span.js';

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
  const codes = new Map<string, number>();
  let [checks, drafts, passed, repaired] = [0, 0, 0, 0];
  for (const run of runs.values()) {
    checks += run.checks;
    drafts += run.drafts;
    passed += run.passed;
    repaired += run.repaired;
    for (const [code, count] of Object.entries(run.failureCodes))
      codes.set(code, (codes.get(code) ?? 0) + count);
  }
  const rejected = checks - passed - repaired;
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
