import { forecast } from '../plan/forecast.js';
import { isSettled } from '../plan/schedule.js';
import type { Tally } from '../policy/apply-rules.js';
import { checkDeletions } from '../policy/deletions.js';
import type { Intent } from '../policy/intent.js';
import type { Finding } from '../policy/rule.js';
import { checkSources, claimsOf, type Source } from '../policy/sources.js';
import type { Call, Run } from '../state/conversation.js';
import { notes } from '../state/notes.js';
import { allCalls, findCalls, resultsOf } from '../state/queries.js';
import type { RegisteredTool } from '../tools/registry.js';
import { readPageContext } from './page-context.js';
import type { RunContext } from './runtime.js';

/** Calls as the checks see them. One whose tool is no longer registered has no declarations, and is left out. */
export function intentsOf({ tools }: RunContext, calls: Call[]): Intent[] {
  return calls.flatMap(({ address, args }) => {
    const tool = tools.get(address);
    return tool ? { tool, args } : [];
  });
}

/** Finds what `intents` use after it is deleted. Only a tool that says what it uses needs the session's calls. */
export function findDeleted(context: RunContext, intents: Intent[]): Finding[] {
  if (!intents.some(({ tool }) => tool.definition.uses)) return [];
  const done = findCalls(context.log.state.runs, ({ status }) => status === 'succeeded');
  return checkDeletions(intentsOf(context, done), intents);
}

/** The run's calls of a tool that ran or are pending, with those of its waiting steps and of `planned`. */
export function tallyOf(
  run: Run,
  tool: RegisteredTool,
  planned: { count: number; mayGrow: boolean }[] = [],
): Tally {
  const made = [...run.calls.values()].filter(
    (call) => call.tool === tool.name && (call.attempt || !isSettled(call)),
  );
  const coming = run.steps
    .filter((step) => step.tool === tool.name && step.status === 'pending' && !step.isPrepared)
    .map((step) => forecast(step, [], resultsOf(run, step.plan)));
  const all = [...coming, ...planned];
  return { calls: made.length + countOf(all), mayGrow: all.some(({ mayGrow }) => mayGrow) };
}

export function countOf(planned: { count: number }[]): number {
  return planned.reduce((sum, { count }) => sum + count, 0);
}

/** The message and its text files. */
export function wordsOfVisitor({ input, attachments = [] }: Run): string[] {
  return [input, ...attachments.flatMap((file) => (file.kind === 'text' ? file.text : []))];
}

/** Finds invented values. The page is asked for its context only if the journal does not settle it. */
export async function findInvented(
  context: RunContext,
  intents: Intent[],
  more: Source[] = [],
): Promise<Finding[]> {
  if (!intents.some((intent) => claimsOf(intent).length)) return [];
  const { state } = context.log;
  const sources = [
    ...more,
    ...state.runs.flatMap(wordsOfVisitor).map((value) => ({ value })),
    ...allCalls(state).flatMap(sourceIn),
  ];
  const doubted = intents.filter((intent) => checkSources(intent, sources).length);
  if (!doubted.length) return [];
  sources.push({ value: await readPageContext(context.settings(), context.signal).catch(() => null) });
  return doubted.flatMap((intent) => checkSources(intent, sources));
}

/** What a model wrote is no source: neither a child run's output nor a plan's. A person's reason for refusing is. */
function sourceIn({ kind, status, args, result = null, error, warning }: Call): Source[] {
  if (status === 'denied' && error) return [{ value: error.message, given: args }];
  // A repeat only copies its twin's result, which may be a sub-agent's words.
  if (status !== 'succeeded' || warning?.code === notes.alreadyDone.code) return [];
  if (kind === 'tool') return [{ value: result, given: args }];
  return kind === 'question' ? [{ value: result }] : [];
}
