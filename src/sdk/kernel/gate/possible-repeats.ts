import { isSameJson } from '../../base/json.js';
import { planOf } from '../../features/plans/steps.js';
import type { Call } from '../fold/call.js';
import type { Conversation, Run } from '../fold/conversation.js';
import { callsOf, changesBy } from '../fold/queries.js';
import { isChange } from '../fold/replaced-runs.js';
import { cautions } from './cautions.js';
import type { ValidCall } from './validate-call.js';

// The cases in which the journal cannot tell whether a write repeats an earlier one. The visitor is asked in each.

/**
 * Whether a change since `success` may have undone it, as "off" undoes "on". Its result then cannot answer `call`.
 * A change does not count if it also comes before `success` or after `call` in their replies: on, off, on, off is
 * then one sequence that the model has sent twice.
 */
export function mayBeUndone(run: Run, success: Call, call: Call): boolean {
  if (!run.calls.get(success.id)) return false;
  const isRetried = !!call.plan && !!success.plan && run.calls.get(success.plan)?.status !== 'succeeded';
  const place = ({ id }: Call): number => run.calls.positionOf(id);
  const isInSequence = (other: Call): boolean =>
    (other.reply === success.reply && place(other) < place(success)) ||
    (other.reply === call.reply && place(other) > place(call));
  for (let ended = run.ended; ended; ended = ended.before) {
    const change = run.calls.get(ended.call) as Call;
    if (change.key === success.key || (isRetried && change.plan === success.plan)) return false;
    if (Number(change.endedIn) < Number(success.endedIn)) return false;
    if (!isChange(change) || (success.parent && change.parent === success.parent)) continue;
    const again = (): Call[] => run.calls.everGiven(change.asked).filter(({ tool }) => tool === change.tool);
    if (isAboutSameThing(change, success) && !again().some(isInSequence)) return true;
  }
  return false;
}

/** A change is about the same thing if it uses the same tool, or if either call's values all appear in the other. */
function isAboutSameThing(change: Call, first: Call): boolean {
  if (change.tool === first.tool) return !isSameJson(change.args, first.args);
  const areAllIn = ({ args }: Call, data: unknown): boolean => {
    const text = JSON.stringify(data);
    return Object.values(Object(args)).every((value) => text.includes(JSON.stringify(value)));
  };
  return areAllIn(change, [first.args, first.result]) || areAllIn(first, change.args);
}

/** A cache of each run's last change by each tool. A run's object is replaced whenever the run changes. */
const changesByTool = new WeakMap<Run, Map<string, Call>>();

function lastChange(run: Run, tool: string): Call | undefined {
  const known =
    changesByTool.get(run) ??
    new Map(
      run.calls
        .all()
        .filter(isChange)
        .map((call) => [call.tool, call]),
    );
  changesByTool.set(run, known);
  return known.get(tool);
}

/** Whether the last change with a call's tool is still unknown. If so, this call may be that one, reworded. */
export function followsUnknown({ runs }: Conversation, run: Run, { tool, reply }: Call): boolean {
  for (let ended = run.ended; ended; ended = ended.before) {
    const last = run.calls.get(ended.call) as Call;
    if (last.tool === tool && isChange(last)) return last.status === 'unknown' && last.reply !== reply;
  }
  const writer = runs.findLast((other) => other.id !== run.id && lastChange(other, tool));
  return !!writer && lastChange(writer, tool)?.status === 'unknown';
}

/**
 * The caution for a call whose tool wrote for a message that was then edited or regenerated. The model no longer
 * sees that write, so this holds for every later message. The exception is an `idempotent` tool that has been used
 * since: it asks only about the `same` call.
 */
export function mayRepeatReplaced(
  { runs }: Conversation,
  run: Run,
  { call, tool }: ValidCall,
  same: readonly Call[],
): string | undefined {
  const writer = runs.findLast((other) => other.isReplaced && lastChange(other, call.tool));
  if (!writer) return undefined;
  const lastSame = same.findLast(isChange);
  if (lastSame && runs[lastSame.runNumber - 1]?.isReplaced) return cautions.repeat;
  const usedSince = (other: Run): boolean => other !== run && !!lastChange(other, call.tool);
  return tool.effect === 'idempotent' && runs.slice(writer.number).some(usedSince)
    ? undefined
    : cautions.replaced;
}

/** A cache for finished scripts. Only a late outcome can alter their calls, and a change then still counts as one. */
const toolsThatWrote = new WeakMap<Call, Set<string>>();

function toolsWrittenBy(run: Run, script: Call): Set<string> {
  const known = toolsThatWrote.get(script);
  if (known) return known;
  const tools = new Set<string>();
  for (const call of script.kind === 'plan' && script.accepted ? callsOf(run, script.accepted) : []) {
    for (const change of changesBy(run, call)) tools.add(change.tool).add(call.tool);
  }
  // `askModel` has no tool name, and needs no approval.
  tools.delete('');
  toolsThatWrote.set(script, tools);
  return tools;
}

/**
 * Whether a call is made by a revision, at any depth, after an earlier script made a change with the same tool, or
 * may have. It is false inside a workflow or a sub-agent that the visitor was asked about for this same reason.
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
