import { canonicalJson, type Json } from '../json.js';
import type { Call, Conversation, Run } from './conversation.js';

/**
 * The earlier call that stops this one from simply running: a new id is no way round a refusal, a write
 * that is done, or a write that may be. Calls match by tool and canonical arguments.
 */
export function findTwin(
  conversation: Conversation,
  run: Run,
  call: Call,
  args: Json,
  isWrite: boolean,
  repeatable = false,
): Call | undefined {
  const text = canonicalJson(args);
  const matches = ({ calls }: Run): Call[] =>
    [...calls.values()].filter(
      (other) => other.tool === call.tool && other.id !== call.id && canonicalJson(other.args) === text,
    );
  const here = matches(run);
  const refused = here.find(({ status, error }) => status === 'denied' || error?.code === 'skipped_by_user');
  if (refused || !isWrite) return refused;

  const all = conversation.runs.flatMap(matches);
  const successes = all.filter(({ status }) => status === 'succeeded');
  const done = successes.findLast((other) =>
    // A success that arrived late, during this run, may be news to the model that asked again.
    here.includes(other) ? other.reply !== call.reply : other.late && Number(other.endedAt) >= run.createdAt,
  );
  if (done && !repeatable) return done;
  return all.findLast(
    ({ status, doubt, key }) =>
      status === 'unknown' && doubt && !successes.some((other) => other.key === key),
  );
}

/** Faults that say something about the tool's health. A refusal such as "no such order" does not. */
const healthFaults = ['tool_threw', 'tool_timeout', 'tool_busy'];

/** When the tool last failed, if its last `count` calls all did. */
export function lastOfFailures({ runs }: Conversation, tool: string, count: number): number | undefined {
  const latest = runs
    .slice(-20)
    .flatMap(({ calls }) => [...calls.values()])
    .filter((call) => call.tool === tool && call.attempt && call.endedAt)
    .sort((a, b) => Number(a.endedAt) - Number(b.endedAt))
    .slice(-count);
  const allFailed =
    latest.length === count && latest.every(({ error }) => healthFaults.includes(error?.code ?? ''));
  return allFailed ? latest.at(-1)?.endedAt : undefined;
}
