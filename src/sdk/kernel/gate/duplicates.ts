import { isSameJson, type Json, textWithMoments } from '../../base/json.js';
import { planOf } from '../../features/plans/steps.js';
import type { CallResult } from '../../format/events.js';
import { prepareArguments } from '../../tools/prepare-arguments.js';
import type { RegisteredTool } from '../../tools/registry.js';
import type { Call, ToolCall } from '../fold/call.js';
import type { Conversation, Run } from '../fold/conversation.js';
import { notes } from '../fold/notes.js';
import { changesBy, unknownOutcomeOf } from '../fold/queries.js';
import { isChange, lastReplacedWriter } from '../fold/replaced-runs.js';
import { cautions } from './cautions.js';
import { followsUnknown, mayBeUndone, mayRepeatReplaced, wroteBeforeRevision } from './possible-repeats.js';

export interface Checked {
  call: ToolCall;
  tool: RegisteredTool;
  args: Json;
  isSameTool(other: Call): boolean;
}

/** What a session's earlier calls say of a new one. */
export interface Earlier {
  /** The same call, which stops it from simply running. */
  duplicate?: Call;
  /** It may be a repeat, and only the visitor can tell. */
  caution?: string;
}

interface Options {
  /** Whether a call's tool may be this one all the same: it has gone from the page, or was built a second time. */
  mayBeSameTool(call: Call): boolean;
  /** The keys that earlier calls of its batch are about to take. */
  claimed?: ReadonlySet<string>;
}

interface Search extends Options {
  conversation: Conversation;
  run: Run;
  checked: Checked;
}

/** A new id is no way round a refusal, a wait for approval, a write that is done, or a write that may be. */
export function findEarlier(
  conversation: Conversation,
  run: Run,
  checked: Checked,
  options: Options,
): Earlier {
  const { call, tool } = checked;
  if (call.attempt || call.isRetryApproved) return {};
  const search = { ...options, conversation, run, checked };
  const here = sameIn([run], checked);
  const barred = findBarred(search, here);
  if (barred || tool.effect === 'read') return { duplicate: barred };
  return findInRevision(search, here) ?? findWrite(search);
}

/** The same call, if a person has refused it in this run, or has it before them in another. */
function findBarred({ conversation, run, checked }: Search, here: Call[]): Call | undefined {
  const aside = conversation.unfinished.filter(({ id, status }) => id !== run.id && status !== 'running');
  return (
    here.find(({ status, error }) => status === 'denied' || error?.code === notes.skippedByUser.code) ??
    sameIn(aside, checked).find(
      ({ status, question, approvals }) => status === 'pending' && (question || approvals.length),
    )
  );
}

/** Each call of an earlier script stands for at most one identical call of its revision. */
function findInRevision(search: Search, here: Call[]): Earlier | undefined {
  const { checked, claimed } = search;
  const revised = here.filter((other) => isRevised(search, other));
  const taken = new Set(here.flatMap(({ plan, key }) => (plan === checked.call.plan ? key : [])));
  const counts = (duplicate: Call): boolean =>
    reusesKey(checked) ? duplicate.attempt > 0 : hasWritten(search, duplicate);
  const free = revised.find(
    (duplicate) => counts(duplicate) && !taken.has(duplicate.key) && !claimed?.has(duplicate.key),
  );
  const latest = revised.findLast(({ status }) => status === 'succeeded');
  return free && answeredBy(search, free, latest);
}

/** The same write anywhere else in the session, or a reason to suspect one. */
function findWrite(search: Search): Earlier {
  const { conversation, run, checked } = search;
  const { call, tool } = checked;
  const alike = conversation.runs.flatMap((other) => alikeIn(other, checked));
  const same = alike.filter((other) => isSameCall(checked, other));
  const successes = same.filter(({ status }) => status === 'succeeded');
  const done = successes.findLast((other) => isForThisRequest(search, other));
  const replaced = mayRepeatReplaced(conversation, run, checked, same);
  const caution = replaced ?? (wroteBeforeRevision(run, call) ? cautions.revised : undefined);
  if (tool.effect !== 'write')
    return { caution, duplicate: replaced === cautions.repeat && run.replaces ? done : undefined };

  const { repeatable } = tool.definition;
  if (done && !repeatable && hasWritten(search, done)) return answeredBy(search, done);
  const isUnresolved = (other: Call): boolean =>
    other.status === 'unknown' &&
    !!unknownOutcomeOf(other) &&
    !successes.some(({ key }) => key === other.key);
  const unresolved = same.findLast(isUnresolved);
  if (unresolved) return { duplicate: unresolved, caution: replaced };

  const mayStand = (other: Call): boolean =>
    isUnresolved(other) ||
    (other.status === 'succeeded' &&
      !repeatable &&
      (isForThisRequest(search, other) || isRevised(search, other)));
  const isSuspect =
    followsUnknown(conversation, run, call) ||
    alike.some((other) => mayBeSameWrite(search, other) && mayStand(other));
  return { caution: caution ?? (isSuspect ? cautions.similarUnknown : undefined) };
}

function answeredBy({ run, checked }: Search, duplicate: Call, latest = duplicate): Earlier {
  return mayBeUndone(run, latest, checked.call) ? { caution: cautions.doneBefore } : { duplicate };
}

/** A sub-agent that could have written, but only read, may be asked again. */
function hasWritten({ conversation: { runs } }: Search, duplicate: Call): boolean {
  return (
    duplicate.status === 'succeeded' &&
    (duplicate.kind !== 'sub-agent' || runs.some((run) => changesBy(run, duplicate).length > 0))
  );
}

function isRevised({ run, checked }: Search, { plan }: Call): boolean {
  return !!plan && !!planOf(run, checked.call)?.earlier.includes(plan);
}

/**
 * Whether a success answers this request: it is of an earlier reply of the run, or the visitor cannot have been asking
 * for another, since it came late, while this run was parked, or in the run that this one replaced.
 */
function isForThisRequest(search: Search, success: Call): boolean {
  const { conversation, run, checked } = search;
  if (success.runNumber === run.number)
    return success.reply !== checked.call.reply && !isRevised(search, success);
  const isLate = success.kind === 'tool' && !!success.late && Number(success.endedIn) > run.createdIn;
  if (isLate || success.runNumber > run.number) return true;
  return !run.repeatsWrites && lastReplacedWriter(conversation, run)?.number === success.runNumber;
}

/** A deploy may have renamed the tool, or given it another required argument. */
function mayBeSameWrite(
  { checked: { tool, args, isSameTool }, mayBeSameTool }: Search,
  other: Call,
): boolean {
  if (!isChange(other)) return false;
  if (mayBeSameTool(other)) return other.effect === 'write' && isSameJson(other.args, args);
  const required = [tool.input.json.required ?? []].flat();
  return isSameTool(other) && required.some((name) => !Object.hasOwn(Object(other.args), String(name)));
}

function sameIn(runs: Run[], checked: Checked): Call[] {
  return runs.flatMap((run) => alikeIn(run, checked)).filter((other) => isSameCall(checked, other));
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
      (!!tool.input.takesDates && textWithMoments(other.args) === textWithMoments(args)) ||
      isSameJson(prepareArguments(other.args, tool.input.json), args))
  );
}

/** A plain `idempotent` tool runs again for a twin, under the twin's key. Anything else is answered by it. */
export function reusesKey({ tool }: Pick<Checked, 'tool'>): boolean {
  return tool.effect === 'idempotent' && !!tool.definition.execute;
}

/** The outcome that a twin settles for a call. One that is in doubt settles nothing, and goes to recovery. */
export function outcomeFromDuplicate(
  run: Run,
  checked: Checked,
  duplicate: Call | undefined,
): CallResult | undefined {
  if (duplicate?.status === 'succeeded' && !reusesKey(checked))
    return { status: 'succeeded', result: duplicate.result, warning: notes.alreadyDone };
  if (duplicate?.status === 'denied') return { status: 'denied', error: duplicate.error };
  if (duplicate?.status === 'pending') return { status: 'skipped', error: notes.awaitingApproval };
  const wasSkipped = duplicate?.error?.code === notes.skippedByUser.code && run.calls.get(duplicate.id);
  return wasSkipped ? { status: 'skipped', error: duplicate.error } : undefined;
}
