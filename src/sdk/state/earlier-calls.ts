import { isSameJson, type Json } from '../json.js';
import type { RegisteredTool } from '../tools/registry.js';
import type { Call, Conversation, Run } from './conversation.js';
import type { CallResult } from './events.js';
import { notes } from './notes.js';
import { findCalls } from './queries.js';
import { lastReplacedWriter } from './replaced-runs.js';
import { callsInside } from './sub-agents.js';

/**
 * The earlier call that stops this one from simply running: a new id is no way round a refusal, a wait
 * for approval, a write that is done, or a write that may be. Calls match by tool and canonical arguments.
 */
export function findTwin(
  conversation: Conversation,
  run: Run,
  checked: { call: Call; tool: RegisteredTool; args: Json; isSameTool(other: Call): boolean },
): Call | undefined {
  const { runs, unfinished } = conversation;
  const { call, tool } = checked;
  if (call.attempt || call.cleared) return undefined;
  const matches = (among: Run[]): Call[] =>
    findCalls(
      among,
      (other) => checked.isSameTool(other) && other.id !== call.id && isSameJson(other.args, checked.args),
    );
  const here = matches([run]);
  const asideForApproval = unfinished.filter(
    ({ id, status }) => id !== run.id && (status === 'parked' || status === 'queued'),
  );
  const barred =
    here.find(({ status, error }) => status === 'denied' || error?.code === notes.skippedByUser.code) ??
    matches(asideForApproval).find(
      ({ status, question, approvals }) => status === 'pending' && (question || approvals.length),
    );
  if (barred || tool.effect !== 'write') return barred;

  const all = matches(runs);
  const successes = all.filter(({ status }) => status === 'succeeded');
  const later = runs.slice(runs.findLastIndex(({ id }) => id === run.id) + 1);
  const unseen = matches(later.concat(lastReplacedWriter(conversation, run) ?? []));
  // The model that asked for this did not see a success that came late, while this run was parked, or in a
  // run that this one replaced.
  const isNews = (other: Call): boolean =>
    unseen.includes(other) || (!!other.late && Number(other.endedAt) >= run.createdAt);
  const done = successes.findLast((other) =>
    here.includes(other) ? other.reply !== call.reply : isNews(other),
  );
  // A sub-agent that could have written, but only read, may be asked again.
  const wrote = (twin: Call): boolean =>
    twin.kind !== 'sub-agent' || runs.some((other) => callsInside(other, twin.id).some(isLeafWrite));
  if (done && !tool.definition.repeatable && wrote(done)) return done;
  return all.findLast(
    ({ status, doubt, key }) =>
      status === 'unknown' && doubt && !successes.some((other) => other.key === key),
  );
}

const isLeafWrite = ({ kind, writes, status }: Call): boolean =>
  kind === 'tool' && writes && status === 'succeeded';

/** The outcome that a twin settles for a call. One that is in doubt settles nothing, and goes to recovery. */
export function outcomeFromTwin(run: Run, twin: Call | undefined): CallResult | undefined {
  if (twin?.status === 'succeeded')
    return { status: 'succeeded', result: twin.result, warning: notes.alreadyDone };
  if (twin?.status === 'denied') return { status: 'denied', error: twin.error };
  if (twin?.status === 'pending') return { status: 'skipped', error: notes.awaitingApproval };
  const wasSkipped = twin?.error?.code === notes.skippedByUser.code && run.calls.has(twin.id);
  return wasSkipped ? { status: 'skipped', error: twin.error } : undefined;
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
  const latest = findCalls(runs.slice(-20), (call) => isOfTool(call) && call.attempt && call.endedAt)
    .sort((a, b) => Number(a.endedAt) - Number(b.endedAt))
    .slice(-circuitFailures);
  const allFailed = latest.length === circuitFailures && latest.every(({ error }) => isPassingFault(error));
  return allFailed && now - Number(latest.at(-1)?.endedAt) < circuitRestMs;
}
