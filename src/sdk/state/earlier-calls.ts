import { planOf } from '../features/plans/steps.js';
import { isSameJson, type Json } from '../json.js';
import { prepareArguments } from '../tools/prepare-arguments.js';
import type { RegisteredTool } from '../tools/registry.js';
import type { Call, ToolCall } from './call.js';
import { cautions } from './cautions.js';
import type { Conversation, Run } from './conversation.js';
import type { CallResult } from './events.js';
import { notes } from './notes.js';
import { followsUnknown, mayBeUndone, mayRepeatReplaced, wroteBeforeRevision } from './possible-repeats.js';
import { changesBy, doubtOf } from './queries.js';
import { isChange, lastReplacedWriter } from './replaced-runs.js';

export interface Checked {
  call: ToolCall;
  tool: RegisteredTool;
  args: Json;
  isSameTool(other: Call): boolean;
}

/** What a session's earlier calls say of a new one. */
export interface Earlier {
  /** The same call, which stops it from simply running. */
  twin?: Call;
  /** It may be a repeat, and only the visitor can tell. */
  caution?: string;
}

interface Options {
  /** Whether a call's tool may be this one all the same: it has gone from the page, or was built a second time. */
  mayBeSameTool(call: Call): boolean;
  /** The keys that earlier calls of its batch are about to take. */
  claimed?: ReadonlySet<string>;
}

/** A new id is no way round a refusal, a wait for approval, a write that is done, or a write that may be. */
export function findEarlier(
  conversation: Conversation,
  run: Run,
  checked: Checked,
  options: Options,
): Earlier {
  const { runs, unfinished } = conversation;
  const { call, tool, args } = checked;
  if (call.attempt || call.cleared) return {};
  const alike = (among: Run[]): Call[] => among.flatMap((other) => alikeIn(other, checked));
  const isSame = (other: Call): boolean => isSameCall(checked, other);

  const here = alike([run]).filter(isSame);
  const asideForApproval = unfinished.filter(({ id, status }) => id !== run.id && status !== 'running');
  const barred =
    here.find(({ status, error }) => status === 'denied' || error?.code === notes.skippedByUser.code) ??
    alike(asideForApproval).find(
      (other) => isSame(other) && other.status === 'pending' && (other.question || other.approvals.length),
    );
  if (barred || tool.effect === 'read') return { twin: barred };

  // A sub-agent that could have written, but only read, may be asked again.
  const wrote = (twin: Call): boolean =>
    twin.kind !== 'sub-agent' || runs.some((other) => changesBy(other, twin).length > 0);
  const answeredBy = (twin: Call, latest = twin): Earlier =>
    mayBeUndone(run, latest, call) ? { caution: cautions.doneBefore } : { twin };

  // In a revision, each call of an earlier script stands for at most one identical call of this one.
  const earlierScripts = planOf(run, call)?.earlier ?? [];
  const isRevised = ({ plan }: Call): boolean => !!plan && earlierScripts.includes(plan);
  const revised = here.filter(isRevised);
  if (revised.length) {
    const taken = new Set(here.flatMap(({ plan, key }) => (plan === call.plan ? key : [])));
    const counts = (twin: Call): boolean =>
      reusesKey(checked) ? twin.attempt > 0 : twin.status === 'succeeded' && wrote(twin);
    const free = revised.find(
      (twin) => counts(twin) && !taken.has(twin.key) && !options.claimed?.has(twin.key),
    );
    if (free)
      return answeredBy(
        free,
        revised.findLast(({ status }) => status === 'succeeded'),
      );
  }

  const similar = alike(runs);
  const all = similar.filter(isSame);
  const successes = all.filter(({ status }) => status === 'succeeded');
  const replacedWriter = run.repeatsWrites ? undefined : lastReplacedWriter(conversation, run);
  const unseen = alike(runs.slice(run.number).concat(replacedWriter ?? []));
  // The model that asked for this did not see a success that came late, while this run was parked, or in a
  // run that this one replaced.
  const isNews = (other: Call): boolean =>
    unseen.includes(other) ||
    (other.kind === 'tool' && !!other.late && Number(other.endedIn) > run.createdIn);
  const counts = (other: Call): boolean =>
    run.calls.get(other.id) ? other.reply !== call.reply && !isRevised(other) : isNews(other);
  const done = successes.findLast(counts);
  const isInDoubt = (other: Call): boolean =>
    other.status === 'unknown' && !!doubtOf(other) && !successes.some(({ key }) => key === other.key);
  const caution =
    mayRepeatReplaced(conversation, run, checked, all) ??
    (wroteBeforeRevision(run, call) ? cautions.revised : undefined);

  if (tool.effect !== 'write')
    return { caution, twin: done && unseen.includes(done) && caution ? done : undefined };
  const isRepeatable = !!tool.definition.repeatable;
  if (done && !isRepeatable && wrote(done)) return answeredBy(done);
  const doubted = all.findLast(isInDoubt);
  if (doubted) return { twin: doubted, caution: caution === cautions.revised ? undefined : caution };

  // A deploy may have renamed the tool, or given it another required argument.
  const required = [tool.input.json.required ?? []].flat();
  const isOfOlderTool = (other: Call): boolean =>
    isChange(other) &&
    checked.isSameTool(other) &&
    required.some((name) => !Object.hasOwn(Object(other.args), String(name)));
  const isOfLikeTool = (other: Call): boolean =>
    other.kind === 'tool' &&
    other.effect === 'write' &&
    options.mayBeSameTool(other) &&
    isSameJson(other.args, args);
  const mayStand = (other: Call): boolean =>
    isInDoubt(other) ||
    (other.status === 'succeeded' && !isRepeatable && (counts(other) || isRevised(other)));
  const isSimilar =
    followsUnknown(conversation, run, call) ||
    similar.some((other) => (isOfOlderTool(other) || isOfLikeTool(other)) && mayStand(other));
  return { caution: caution ?? (isSimilar ? cautions.similarUnknown : undefined) };
}

/** A run's other calls, of any tool, that were written as this one was or have only arguments that it has too. */
function alikeIn({ calls }: Run, { call, args }: Checked): Call[] {
  if (!calls.size) return [];
  const found = new Set([...calls.everGivenSomeOf(args), ...calls.everGiven(call.asked)]);
  return [...found]
    .filter(({ id }) => id !== call.id)
    .sort((a, b) => calls.positionOf(a.id) - calls.positionOf(b.id));
}

/** Defaults do not count, since a deploy can change them and a schema can draw them afresh. */
function isSameCall({ call, tool, args, isSameTool }: Checked, other: Call): boolean {
  return (
    isSameTool(other) &&
    (isSameJson(other.args, args) ||
      isSameJson(other.asked, call.asked) ||
      isSameJson(prepareArguments(other.args, tool.input.json), args))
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
