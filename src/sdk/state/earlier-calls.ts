import { planOf } from '../features/plans/steps.js';
import { isSameJson, type Json } from '../json.js';
import type { RegisteredTool } from '../tools/registry.js';
import type { Call, ToolCall } from './call.js';
import type { Conversation, Run } from './conversation.js';
import type { CallResult } from './events.js';
import { notes } from './notes.js';
import { callsOf, changesBy, doubtOf } from './queries.js';
import { lastReplacedWriter } from './replaced-runs.js';

interface Checked {
  call: ToolCall;
  tool: RegisteredTool;
  args: Json;
  isSameTool(other: Call): boolean;
}

/**
 * The earlier call that stops this one from simply running: a new id is no way round a refusal, a wait
 * for approval, a write that is done, or a write that may be. Calls match by tool and canonical arguments.
 * `claimed` has the keys that earlier calls of its batch are about to take.
 */
export function findTwin(
  conversation: Conversation,
  run: Run,
  checked: Checked,
  claimed?: ReadonlySet<string>,
): Call | undefined {
  const { runs, unfinished } = conversation;
  const { call, tool, args } = checked;
  if (call.attempt || call.cleared) return undefined;
  const isSame = (other: Call): boolean =>
    other.id !== call.id && checked.isSameTool(other) && isSameJson(other.args, args);
  const matches = (among: Run[]): Call[] =>
    among.flatMap(({ calls }) => (calls.size ? calls.everGiven(args).filter(isSame) : []));
  const here = matches([run]);
  const asideForApproval = unfinished.filter(
    ({ id, status }) => id !== run.id && (status === 'parked' || status === 'queued'),
  );
  const barred =
    here.find(({ status, error }) => status === 'denied' || error?.code === notes.skippedByUser.code) ??
    matches(asideForApproval).find(
      ({ status, question, approvals }) => status === 'pending' && (question || approvals.length),
    );
  if (barred || tool.effect === 'read') return barred;

  // A sub-agent that could have written, but only read, may be asked again.
  const wrote = (twin: Call): boolean =>
    twin.kind !== 'sub-agent' || runs.some((other) => changesBy(other, twin).length > 0);

  // In a revision, each call of an earlier script stands for at most one identical call of this one.
  const earlierScripts = planOf(run, call)?.earlier ?? [];
  const isRevised = ({ plan }: Call): boolean => !!plan && earlierScripts.includes(plan);
  const revised = here.filter(isRevised);
  if (revised.length) {
    const taken = new Set(here.flatMap(({ plan, key }) => (plan === call.plan ? key : [])));
    const counts = (twin: Call): boolean =>
      reusesKey(checked) ? twin.attempt > 0 : twin.status === 'succeeded' && wrote(twin);
    const free = revised.find((twin) => counts(twin) && !taken.has(twin.key) && !claimed?.has(twin.key));
    if (free) return free;
  }
  if (tool.effect !== 'write') return undefined;

  const all = matches(runs);
  const successes = all.filter(({ status }) => status === 'succeeded');
  const later = runs.slice(runs.findLastIndex(({ id }) => id === run.id) + 1);
  const unseen = matches(later.concat(lastReplacedWriter(conversation, run) ?? []));
  // The model that asked for this did not see a success that came late, while this run was parked, or in a
  // run that this one replaced.
  const isNews = (other: Call): boolean =>
    unseen.includes(other) ||
    (other.kind === 'tool' && !!other.late && Number(other.endedAt) >= run.createdAt);
  const done = successes.findLast((other) =>
    run.calls.get(other.id) ? other.reply !== call.reply && !isRevised(other) : isNews(other),
  );
  if (done && !tool.definition.repeatable && wrote(done)) return done;
  return all.findLast(
    (other) =>
      other.status === 'unknown' && doubtOf(other) && !successes.some(({ key }) => key === other.key),
  );
}

/** A plain `idempotent` tool runs again for a twin, under the twin's key. Anything else is answered by it. */
export function reusesKey({ tool }: Pick<Checked, 'tool'>): boolean {
  return tool.effect === 'idempotent' && !!tool.definition.execute;
}

/** The outcome that a twin settles for a call. One that is in doubt settles nothing, and goes to recovery. */
export function outcomeFromTwin(run: Run, checked: Checked, twin: Call | undefined): CallResult | undefined {
  if (twin?.status === 'succeeded' && !reusesKey(checked))
    return { status: 'succeeded', result: twin.result, warning: notes.alreadyDone };
  if (twin?.status === 'denied') return { status: 'denied', error: twin.error };
  if (twin?.status === 'pending') return { status: 'skipped', error: notes.awaitingApproval };
  const wasSkipped = twin?.error?.code === notes.skippedByUser.code && run.calls.get(twin.id);
  return wasSkipped ? { status: 'skipped', error: twin.error } : undefined;
}

/** A settled script's calls stay as they are, but for a late outcome, which leaves a change a change. */
const toolsThatWrote = new WeakMap<Call, Set<string>>();

function toolsWrittenBy(run: Run, script: Call): Set<string> {
  const known = toolsThatWrote.get(script);
  if (known) return known;
  const tools = new Set<string>();
  for (const call of script.kind === 'plan' && script.accepted ? callsOf(run, script.accepted) : []) {
    for (const change of changesBy(run, call)) tools.add(change.tool).add(call.tool);
  }
  // That of `askModel`, which never asks.
  tools.delete('');
  toolsThatWrote.set(script, tools);
  return tools;
}

/**
 * Whether a call is made by a revision, at any depth, after an earlier script made a change with the same tool, or
 * may have. Inside a workflow or a sub-agent of which that is true, it is not: the visitor was asked about the whole.
 */
export function wroteBeforeRevision(run: Run, call: Call): boolean {
  const lineage = run.threads.get(call.thread)?.lineage ?? [];
  const outwards = callsOf(run, { calls: [...lineage, call.id].reverse() }).flatMap((inner) => [
    inner,
    ...callsOf(run, { calls: inner.parent ? [inner.parent] : [] }),
  ]);
  return outwards.some((outer, depth) =>
    callsOf(run, { calls: planOf(run, outer)?.earlier ?? [] }).some((script) => {
      const wrote = ({ tool }: Call): boolean => toolsWrittenBy(run, script).has(tool);
      return wrote(call) && !outwards.slice(1, depth + 1).some(wrote);
    }),
  );
}

/** Faults that say something about the tool's health. A refusal such as "no such order" does not. */
export function isPassingFault(error: Call['error']): boolean {
  return ['tool_threw', 'tool_timeout', 'tool_busy'].includes(error?.code ?? '');
}

/** The circuit breaker: whether the tool's last calls all failed, and its rest is not yet over. */
export function isResting(
  { runs }: Conversation,
  isOfTool: (call: Call) => boolean,
  { circuitFailures, circuitRestMs }: { circuitFailures: number; circuitRestMs: number },
  now: number,
): boolean {
  const faults = new Set<Call>();
  for (const run of runs.slice(-20).reverse()) {
    for (let ended = run.ended; ended; ended = ended.before) {
      const call = run.calls.get(ended.call) as Call;
      if (!isOfTool(call)) continue;
      if (!isPassingFault(call.error)) return false;
      if (faults.add(call).size < circuitFailures) continue;
      const [latest] = faults;
      return now - Number(latest?.endedAt) < circuitRestMs;
    }
  }
  return false;
}
