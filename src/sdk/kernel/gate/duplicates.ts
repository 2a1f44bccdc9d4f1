import { isSameJson, textWithMoments } from '../../base/json.js';
import { planOf } from '../../features/plans/steps.js';
import type { CallResult } from '../../format/events.js';
import { prepareArguments } from '../../tools/prepare-arguments.js';
import type { ToolRegistry } from '../../tools/registry.js';
import { isUnticked } from '../decide/schedule.js';
import type { Call } from '../fold/call.js';
import type { Conversation, Run } from '../fold/conversation.js';
import { notes } from '../fold/notes.js';
import { changesBy, findCalls, findRun, unknownOutcomeOf } from '../fold/queries.js';
import { isChange, lastReplacedWriter } from '../fold/replaced-runs.js';
import type { RunContext } from '../loop/runtime.js';
import { cautions } from './cautions.js';
import { followsUnknown, mayBeUndone, mayRepeatReplaced, wroteBeforeRevision } from './possible-repeats.js';
import type { ValidCall } from './validate-call.js';

/** What a session's earlier calls say about a new one. With neither field, the call is new. */
export interface Match {
  /** An earlier call of the same tool with the same arguments, whose outcome decides what this one may do. */
  duplicate?: Call;
  /** The call may be a duplicate, and only the visitor can tell. This is the sentence for their card. */
  caution?: string;
}

interface Search {
  tools: ToolRegistry;
  conversation: Conversation;
  run: Run;
  valid: ValidCall;
  claimed?: ReadonlySet<string>;
}

/**
 * A model gives each call a new id. That must be no way round a refusal, a wait for approval, or a write that was
 * or may have been done, so calls are compared by tool and arguments. `claimed` holds the idempotency keys that
 * earlier calls of the same batch are about to take.
 */
export function findDuplicate(
  context: RunContext,
  valid: ValidCall,
  conversation: Conversation,
  claimed?: ReadonlySet<string>,
): Match {
  const { call, tool } = valid;
  if (call.attempt || call.isRetryApproved) return {};
  if (call.undoes) return { duplicate: findEarlierUndo(conversation, call) };
  const run = findRun(conversation, context.run().id) ?? context.run();
  const search = { tools: context.tools, conversation, run, valid, claimed };
  const inThisRun = sameIn([run], valid);
  const blocking = findRefusedOrWaiting(search, inThisRun);
  if (blocking || tool.effect === 'read') return { duplicate: blocking };
  const match = findInEarlierScript(search, inThisRun) ?? findWrite(search);
  return tool.definition.actsOnPage ? onlyAsCaution(match) : match;
}

/** The page may have changed since an earlier call that acted on it, so that call's outcome never stands for this one. */
function onlyAsCaution({ duplicate, caution }: Match): Match {
  if (!duplicate) return { caution };
  return { caution: duplicate.status === 'succeeded' ? cautions.doneBefore : cautions.similarUnknown };
}

/** An earlier attempt to undo the same write, which succeeded or may have. */
function findEarlierUndo({ runs }: Conversation, { id, undoes }: Call): Call | undefined {
  const attempts = findCalls(
    runs.filter(({ undo }) => undo),
    (other) => other.undoes === undoes && other.id !== id,
  );
  return attempts.find(({ status }) => status === 'succeeded') ?? attempts.findLast(unknownOutcomeOf);
}

export function isSameMatch(a: Match, b: Match): boolean {
  return (
    a.duplicate?.id === b.duplicate?.id &&
    a.duplicate?.status === b.duplicate?.status &&
    a.caution === b.caution
  );
}

/** The same call, if a person has refused it in this run, or is being asked about it in another. */
function findRefusedOrWaiting({ conversation, run, valid }: Search, inThisRun: Call[]): Call | undefined {
  const waitingRuns = conversation.unfinished.filter(
    ({ id, status }) => id !== run.id && status !== 'running',
  );
  // Of two equal rows on a card, the visitor may untick just one.
  const isRefused = (other: Call): boolean =>
    isUnticked(other)
      ? other.reply !== valid.call.reply
      : other.status === 'denied' || other.error?.code === notes.skippedByUser.code;
  return (
    inThisRun.find(isRefused) ??
    sameIn(waitingRuns, valid).find(
      ({ status, question, approvals }) => status === 'pending' && (question || approvals.length),
    )
  );
}

/** For a call of a revised script. Each call that an earlier version made answers at most one identical call. */
function findInEarlierScript(search: Search, inThisRun: Call[]): Match | undefined {
  const { valid, claimed } = search;
  const revised = inThisRun.filter((other) => isOfEarlierScript(search, other));
  const taken = new Set(inThisRun.flatMap(({ plan, key }) => (plan === valid.call.plan ? key : [])));
  const counts = (duplicate: Call): boolean =>
    reusesKey(valid) ? duplicate.attempt > 0 : hasWritten(search, duplicate);
  const free = revised.find(
    (duplicate) => counts(duplicate) && !taken.has(duplicate.key) && !claimed?.has(duplicate.key),
  );
  const latest = revised.findLast(({ status }) => status === 'succeeded');
  return free && matchWith(search, free, latest);
}

/** The same write anywhere else in the session, or a reason to suspect one. */
function findWrite(search: Search): Match {
  const { conversation, run, valid } = search;
  const { call, tool } = valid;
  const alike = conversation.runs.flatMap((other) => alikeIn(other, valid));
  const same = alike.filter((other) => isSameCall(valid, other));
  const successes = same.filter(({ status }) => status === 'succeeded');
  const done = successes.findLast((other) => isForThisRequest(search, other));
  const replaced = mayRepeatReplaced(conversation, run, valid, same);
  const caution = replaced ?? (wroteBeforeRevision(run, call) ? cautions.revised : undefined);
  if (tool.effect !== 'write')
    return { caution, duplicate: replaced === cautions.repeat && run.replaces ? done : undefined };

  const { repeatable } = tool.definition;
  if (done && !repeatable && hasWritten(search, done)) return matchWith(search, done);
  const isUnresolved = (other: Call): boolean =>
    other.status === 'unknown' &&
    !!unknownOutcomeOf(other) &&
    !successes.some(({ key }) => key === other.key);
  const unresolved = same.findLast(isUnresolved);
  if (unresolved) return { duplicate: unresolved, caution: replaced };

  const mayCount = (other: Call): boolean =>
    isUnresolved(other) ||
    (other.status === 'succeeded' &&
      !repeatable &&
      (isForThisRequest(search, other) || isOfEarlierScript(search, other)));
  const isSuspect =
    followsUnknown(conversation, run, call) ||
    alike.some((other) => mayBeSameWrite(search, other) && mayCount(other));
  return { caution: caution ?? (isSuspect ? cautions.similarUnknown : undefined) };
}

/** A success answers the new call, unless a later change may have undone it. */
function matchWith({ run, valid }: Search, duplicate: Call, latest = duplicate): Match {
  return mayBeUndone(run, latest, valid.call) ? { caution: cautions.doneBefore } : { duplicate };
}

/** A sub-agent that could have written, but only read, may be asked again. */
function hasWritten({ conversation: { runs } }: Search, duplicate: Call): boolean {
  return (
    duplicate.status === 'succeeded' &&
    (duplicate.kind !== 'sub-agent' || runs.some((run) => changesBy(run, duplicate).length > 0))
  );
}

function isOfEarlierScript({ run, valid }: Search, { plan }: Call): boolean {
  return !!plan && !!planOf(run, valid.call)?.earlier.includes(plan);
}

/**
 * Whether an earlier success is the very write that this request wants, and not one that the visitor knew of and is
 * asking for again. It is, if it came from an earlier reply of this run, arrived late, happened while this run waited
 * for an approver, or belongs to the run that this one replaced.
 */
function isForThisRequest(search: Search, success: Call): boolean {
  const { conversation, run, valid } = search;
  if (success.runNumber === run.number)
    return success.reply !== valid.call.reply && !isOfEarlierScript(search, success);
  const isLate = success.kind === 'tool' && !!success.late && Number(success.endedIn) > run.createdIn;
  if (isLate || success.runNumber > run.number) return true;
  return !run.repeatsWrites && lastReplacedWriter(conversation, run)?.number === success.runNumber;
}

/** Whether an earlier write may be this one from before a deploy, which renamed the tool or added a required argument. */
function mayBeSameWrite({ valid: { tool, args, isSameTool }, tools }: Search, other: Call): boolean {
  if (!isChange(other)) return false;
  // The other call's tool has left the page, or this tool looks like a second copy of it.
  const itsTool = tools.runnable(other.address) ?? tools.get(other.address);
  const isLookAlike =
    itsTool?.name === tool.name && itsTool.definition.description === tool.definition.description;
  if (!itsTool || (isLookAlike && !isSameTool(other)))
    return other.effect === 'write' && isSameJson(other.args, args);
  const required = [tool.input.json.required ?? []].flat();
  return isSameTool(other) && required.some((name) => !Object.hasOwn(Object(other.args), String(name)));
}

function sameIn(runs: Run[], valid: ValidCall): Call[] {
  return runs.flatMap((run) => alikeIn(run, valid)).filter((other) => isSameCall(valid, other));
}

/** A run's other calls, of any tool, whose arguments are this call's, or a subset of them. An undone write answers none. */
function alikeIn({ calls }: Run, { call, args }: ValidCall): Call[] {
  if (!calls.size) return [];
  const found = new Set([...calls.everGivenSomeOf(args), ...calls.everGiven(call.asked)]);
  return [...found]
    .filter((other) => other.id !== call.id && !isUndone(other))
    .sort((a, b) => calls.positionOf(a.id) - calls.positionOf(b.id));
}

const isUndone = ({ undone }: Call): boolean => undone === 'done' || undone === 'unknown';

/** Defaults do not count, since a deploy can change them and a schema can draw them afresh. */
function isSameCall({ call, tool, args, isSameTool }: ValidCall, other: Call): boolean {
  return (
    isSameTool(other) &&
    (isSameJson(other.args, args) ||
      (!call.correction && isSameJson(other.asked, call.asked)) ||
      (!!tool.input.takesDates && textWithMoments(other.args) === textWithMoments(args)) ||
      isSameJson(prepareArguments(other.args, tool.input.json), args))
  );
}

/** An `idempotent` tool runs again for a duplicate call, under the first call's key. Any other gets the stored outcome. */
export function reusesKey({ tool }: Pick<ValidCall, 'tool'>): boolean {
  return tool.effect === 'idempotent' && !!tool.definition.execute;
}

/** The outcome that a call takes from its duplicate. An unknown outcome gives none, and is left to `recover`. */
export function outcomeFromDuplicate(
  run: Run,
  valid: ValidCall,
  duplicate: Call | undefined,
): CallResult | undefined {
  if (duplicate?.status === 'succeeded' && !reusesKey(valid)) {
    const { result, wholeResult } = duplicate;
    return { status: 'succeeded', result, wholeResult, warning: notes.alreadyDone };
  }
  if (duplicate?.status === 'denied') return { status: 'denied', error: duplicate.error };
  if (duplicate?.status === 'pending') return { status: 'skipped', error: notes.awaitingApproval };
  const wasSkipped = duplicate?.error?.code === notes.skippedByUser.code && run.calls.get(duplicate.id);
  return wasSkipped ? { status: 'skipped', error: duplicate.error } : undefined;
}
