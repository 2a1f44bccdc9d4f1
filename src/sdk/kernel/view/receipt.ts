import type { Receipt, ReceiptItem } from '../../api/session-state.js';
import { canonicalText, isObject, type Json } from '../../base/json.js';
import { acceptedCalls } from '../../features/plans/steps.js';
import { isUndoable } from '../../features/undo/undo-calls.js';
import { isSettled } from '../decide/schedule.js';
import type { Call, ToolCall } from '../fold/call.js';
import type { Run } from '../fold/conversation.js';
import { isUnfinished } from '../fold/queries.js';
import { ownCopy } from './own-copy.js';

/** Data as one line for a person: `id: A-1, items: [lamp, vase]`. */
export function describeData(value: Json, length: number): string {
  const write = (item: Json, isOuter = false): string => {
    if (typeof item !== 'object' || item === null) return String(item).slice(0, length + 1);
    const parts = Object.entries(item)
      .slice(0, length)
      .map(([key, part]) => (isObject(item) ? `${key}: ${write(part)}` : write(part)));
    return isOuter ? parts.join(', ') : `[${parts.join(', ').slice(0, length + 1)}]`;
  };
  const characters = [...write(value, true).replace(/\s+/g, ' ')];
  return characters.slice(0, length).join('') + (characters.length > length ? '…' : '');
}

/** How a call reads when its tool has no `describe`. */
export function plainSummary(title: string, { args }: Pick<Call, 'args'>): string {
  const values = describeData(args, 200);
  return `${title}${values && ` (${values})`}`;
}

/** A script's call has its step's title, which a model wrote, so its tool's name is safer. */
const titleOf = ({ words, plan, tool, title }: Call): string => words?.title ?? (plan ? tool : title);

/** What a call does, in the site owner's words. */
export function summaryOf(call: Call): string {
  return (
    (call.status === 'succeeded' ? call.words?.done : undefined) ??
    call.words?.summary ??
    (call.kind === 'tool' ? call.summary : undefined) ??
    plainSummary(titleOf(call), call)
  );
}

/** Whether a write has been sent, and nothing says yet what came of it. */
export function isInFlight(call: Call): boolean {
  if (call.kind !== 'tool' || !call.writes || isSettled(call)) return false;
  return (
    call.status === 'running' ||
    !!call.unknownOutcome ||
    !!call.wasCutShort ||
    (!!call.isPaused && call.effect === 'write')
  );
}

/** An `idempotent` call never has the status `unknown`, since it can be made again, but one that was cut short may have had an effect. */
export function mayHaveHappened(call: Call): boolean {
  return call.status === 'unknown' || isInFlight(call) || (call.kind === 'tool' && !!call.wasCutShort);
}

/** What a run changed, what it did not and what is unknown. Nothing, if it never tried to write. */
export function receiptOf(run: Run): Receipt | undefined {
  const items = writesOf(run).map((call): ReceiptItem => {
    const { id, tool, error } = call;
    const item = { id, tool, title: titleOf(call), summary: summaryOf(call), outcome: outcomeOf(run, call) };
    return {
      ...item,
      ...(error && { error: ownCopy(error) }),
      ...(call.actsOnPage && { actsOnPage: true }),
      ...(isUndoable(run, call) && { canUndo: true }),
    };
  });
  if (!items.length) return undefined;
  const unreached = unreachedWrites(run).map(
    (step): ReceiptItem => ({ ...step, summary: step.title, outcome: 'not-run' }),
  );
  return {
    changed: items.filter(({ outcome }) => outcome === 'done'),
    notChanged: [...items.filter(({ outcome }) => outcome !== 'done' && outcome !== 'unknown'), ...unreached],
    unknown: items.filter(({ outcome }) => outcome === 'unknown'),
  };
}

/** The steps that write, of scripts that have not come to them. `script` picks one script by its call. */
export function unreachedWrites(run: Run, script?: string): Pick<ReceiptItem, 'id' | 'tool' | 'title'>[] {
  return acceptedCalls(run).flatMap(({ id: owner, status, accepted: { steps, reached, isReplaced } }) =>
    status === 'succeeded' || isReplaced || (script ?? owner) !== owner
      ? []
      : steps.flatMap(({ id, tool, title, writes, outcome }) =>
          tool && writes && !outcome && !reached.includes(id) ? { id, tool, title } : [],
        ),
  );
}

/** One call for each write, in order. An attempt that changed nothing is left out if a later reply tried again. */
function writesOf(run: Run): ToolCall[] {
  const isLive = isUnfinished(run) && !run.pause;
  const rank = (call: Call): number => (call.status === 'succeeded' ? 2 : mayHaveHappened(call) ? 1 : 0);
  const byKey = new Map<string, ToolCall>();
  for (const call of run.calls.all()) {
    if (call.kind !== 'tool' || call.isUnused || call.error?.code === 'unknown_tool') continue;
    // A workflow's approval step stands for the write that it kept from starting.
    if (!(call.writes || (call.summary && call.status !== 'succeeded')) || (isLive && !isSettled(call)))
      continue;
    const repeats = run.calls.get(call.key);
    if (repeats && repeats.kind !== 'tool') continue;
    const known = byKey.get(call.key);
    if (!known || rank(call) > rank(known) || !rank(known)) byKey.set(call.key, call);
  }
  const writes = [...byKey.values()];
  if (writes.every(rank)) return writes;
  const nameOf = ({ tool, asked }: Call): string => `${tool} ${canonicalText(asked)}`;
  const lastReply = new Map(
    writes.flatMap((call) => [nameOf(call), call.tool].map((name) => [name, call.reply])),
  );
  const isMalformed = ({ attempt, error }: Call): boolean =>
    !attempt && /_arguments?$|^plan_required$/.test(error?.code ?? '');
  return writes.filter(
    (call) => rank(call) || lastReply.get(isMalformed(call) ? call.tool : nameOf(call)) === call.reply,
  );
}

function outcomeOf(run: Run, call: ToolCall): ReceiptItem['outcome'] {
  const { status, attempt, key, error, undone } = call;
  if (undone === 'done') return 'undone';
  if (undone === 'unknown') return 'unknown';
  if (status === 'succeeded') return attempt || run.calls.get(key) ? 'done' : 'done-earlier';
  if (mayHaveHappened(call)) return 'unknown';
  if (status === 'failed' || status === 'denied') return status;
  // One that waited for another attempt still has the error of its last.
  return status === 'pending' && error ? 'failed' : 'not-run';
}
