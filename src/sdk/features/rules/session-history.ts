import { isSettled } from '../../kernel/decide/schedule.js';
import type { Call } from '../../kernel/fold/call.js';
import type { Run } from '../../kernel/fold/conversation.js';
import { notes } from '../../kernel/fold/notes.js';
import { allCalls, findCalls } from '../../kernel/fold/queries.js';
import type { ValidCall } from '../../kernel/gate/validate-call.js';
import type { RunContext } from '../../kernel/loop/runtime.js';
import { readPageContext } from '../../kernel/turn/page-context.js';
import { prepareArguments } from '../../tools/prepare-arguments.js';
import type { RegisteredTool } from '../../tools/registry.js';
import { acceptedCalls, stepOf } from '../plans/steps.js';
import type { Tally } from './apply-rules.js';
import type { Intent } from './intent.js';
import { checkDeletions } from './resources.js';
import type { Finding } from './rule.js';
import { checkSources, claimsOf, type Source } from './sources.js';

/** Calls as the checks see them. One whose tool is no longer registered has no declarations, and is left out. */
export function intentsOf({ tools }: RunContext, calls: Call[]): Intent[] {
  const known = new Map<string, RegisteredTool | undefined>();
  return calls.flatMap(({ address, args }) => {
    if (!known.has(address)) known.set(address, tools.get(address));
    const tool = known.get(address);
    return tool ? { tool, args } : [];
  });
}

/** Finds what `intents` use after it is deleted. Only a tool that says what it uses needs the session's calls. */
export function findDeleted(context: RunContext, intents: Intent[]): Finding[] {
  if (!intents.some(({ tool }) => tool.definition.uses)) return [];
  const deleters = new Set(context.tools.definitions().flatMap(({ name, deletes }) => (deletes ? name : [])));
  if (!deleters.size) return [];
  const done = findCalls(
    context.log.state.runs,
    ({ status, tool }) => status === 'succeeded' && deleters.has(tool),
  );
  return checkDeletions(intentsOf(context, done), intents);
}

/** The run's calls of a tool that ran or are pending, with those that its scripts are sure to make yet. */
export function tallyOf(run: Run, { name }: RegisteredTool): Tally {
  const tally = { calls: run.tally.get(name) ?? 0, mayGrow: false };
  for (const { accepted } of acceptedCalls(run).filter((call) => !isSettled(call))) {
    for (const { id, tool, isCertain, outcome } of accepted.steps) {
      if (tool !== name || outcome) continue;
      if (!isCertain) tally.mayGrow = true;
      else if (!accepted.reached.includes(id)) tally.calls++;
    }
  }
  return tally;
}

/** The literal arguments whose sources were found when the script was accepted. The page that had them may be gone. */
export function literalsOf(run: Run, { call, tool }: ValidCall): Source[] {
  const { isCertain, args = {}, line } = stepOf(run, call) ?? {};
  // A format-1 step has no line, and all of its literals were traced.
  const wasTraced = isCertain || (call.plan && !line);
  return wasTraced ? claimsOf({ tool, args: prepareArguments(args, tool.input.json) }) : [];
}

/** The message and its text files. */
export function wordsOfVisitor({ input, attachments = [] }: Run): string[] {
  return [input, ...attachments.flatMap((file) => (file.kind === 'text' ? file.text : []))];
}

/** The calls whose values all have sources. A source is never removed, so the gate need not search again. */
const traced = new WeakMap<RunContext, Set<string>>();
const keyOf = ({ tool, args }: Intent): string => JSON.stringify([tool.address, args]);

/** Finds `needsSource` values that have no source. The page's context is read only if the journal has none. */
export async function findInvented(
  context: RunContext,
  intents: Intent[],
  more: Source[] = [],
): Promise<Finding[]> {
  const known = traced.get(context) ?? new Set<string>();
  traced.set(context, known);
  if (!intents.some((intent) => claimsOf(intent).length && !known.has(keyOf(intent)))) return [];
  const { state } = context.log;
  const sources = [
    ...more,
    ...state.runs.flatMap(wordsOfVisitor).map((value) => ({ value })),
    ...state.runs.map(({ context = null }) => ({ value: context })),
    ...allCalls(state).flatMap(sourceIn),
  ];
  const unresolved = intents.filter((intent) => checkSources(intent, sources).length);
  if (!unresolved.length) {
    for (const intent of intents) if (!intent.open?.length) known.add(keyOf(intent));
    return [];
  }
  sources.push({ value: await readPageContext(context.settings(), context.signal).catch(() => null) });
  return unresolved.flatMap((intent) => checkSources(intent, sources));
}

/** A tool's result and a person's words are sources. What a model wrote, as a child thread's or a plan's result, is not. */
function sourceIn({ kind, status, args, result = null, error, warning }: Call): Source[] {
  if (status === 'denied' && error) return [{ value: error.message, given: args }];
  // A duplicate only copies an earlier result, which may be a sub-agent's words.
  if (status !== 'succeeded' || warning?.code === notes.alreadyDone.code) return [];
  if (kind === 'tool') return [{ value: result, given: args }];
  return kind === 'question' ? [{ value: result }] : [];
}
