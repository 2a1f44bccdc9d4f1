import { countPlanChecks } from '../../../sdk/features/plans/count-plan-checks.js';
import { readExport } from '../../../sdk/format/import-records.js';
import type { SessionExport } from '../../../sdk/index.js';
import { emptyConversation } from '../../../sdk/kernel/fold/conversation.js';
import { reduce } from '../../../sdk/kernel/fold/reduce.js';
import { titleOf } from '../../../sdk/kernel/view/view.js';
import { Attempts } from './attempts.js';
import { runTree, sumUsage } from './run-tree.js';
import type { Trace } from './span.js';

const maxRecords = 50_000;

/**
 * Derives spans from what `session.export()` gave, as data or as text. It reads no clock and changes
 * nothing. Throws an `AgentError`, `invalid_import` or `newer_format`, that names the cause.
 */
export function traceSession(data: SessionExport | string): Trace {
  const byRun = new Map<string, Attempts>();
  const conversation = reduce(emptyConversation, readExport(data, maxRecords).events, (run, event) => {
    if (!byRun.has(run.id)) byRun.set(run.id, new Attempts());
    byRun.get(run.id)?.observe(run, event);
  });
  const runs = conversation.runs.map((run) => {
    const attempts = byRun.get(run.id) as Attempts;
    // A later run can end this one with no event of its own.
    attempts.sweep(run);
    return runTree(run, attempts);
  });
  const planChecks = conversation.runs.flatMap(({ id, calls }) => {
    const { repairs: _, failureCodes, ...counts } = countPlanChecks(calls.all());
    return counts.checks ? { runId: id, ...counts, failureCodes: Object.fromEntries(failureCodes) } : [];
  });
  const { updatedAt, damagedRecords } = conversation;
  return { title: titleOf(conversation), runs, usage: sumUsage(runs), planChecks, updatedAt, damagedRecords };
}
