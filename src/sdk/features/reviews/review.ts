import type { Json } from '../../base/json.js';
import type { Ending, Task } from '../../format/events.js';
import type { Call } from '../../kernel/fold/call.js';
import type { Run } from '../../kernel/fold/conversation.js';
import { callsOf } from '../../kernel/fold/queries.js';
import type { RunContext } from '../../kernel/loop/runtime.js';
import { reportCall } from '../../kernel/turn/prompt/messages.js';
import { filesText } from '../../kernel/turn/prompt/request.js';
import { shorten } from '../../kernel/turn/prompt/shorten.js';
import { isAccepted } from '../plans/steps.js';

/** What the critic, the summariser and the fact check are each given. */
export interface Review {
  context: RunContext;
  run: Run;
  /** Whether the run's limits leave room for a model call. A task that does not fit is left out. */
  mayAsk: boolean;
  /** The task that this role has already been given for the latest reply. */
  taskOf(role: Task['role']): Call | undefined;
}

/**
 * A reviewer gives a model a task and is then run again, sends the answer back, or lets the run end. A task's prompt
 * ends with its own question and form: shown a schema there, a small model sends the schema back.
 */
export type Verdict =
  { type: 'ask'; task: Task } | { type: 'reject'; problem: string } | { type: 'end'; ending: Ending };

/** The request, and each call of the run with what came of it. */
export function evidence({ context, run }: Review): string {
  const room = context.settings().historyTokens;
  const calls = (run.threads.get(run.id)?.turns ?? [])
    .flatMap((turn) => callsOf(run, turn))
    .filter(({ kind }) => kind !== 'control');
  const share = Math.max(300, room / Math.max(1, calls.length));
  const brief = (value: Json): string => JSON.stringify(shorten(value, share));
  const lines = calls.flatMap((call) => {
    const heading = isAccepted(call)
      ? [`Plan: ${call.accepted.goal}`, `Script: ${brief(call.accepted.script?.source ?? call.args)}`]
      : [`Call: ${call.tool} ${brief(call.args)}`];
    const outcome = call.kind === 'sub-agent' ? { ...call, report: undefined } : call;
    return [...heading, `Result: ${reportCall(run, outcome, share)}`];
  });
  return [`Request: ${run.input}`, filesText(run, 4000), ...lines].filter(Boolean).join('\n');
}
