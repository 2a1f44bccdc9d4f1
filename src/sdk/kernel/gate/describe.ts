import { isObject } from '../../base/json.js';
import { queueWith } from '../../features/plans/steps.js';
import type { RunDraft } from '../../format/events.js';
import type { DescribeContext } from '../../tools/definition.js';
import { toJson } from '../../tools/to-json.js';
import { isSettled } from '../decide/schedule.js';
import type { Call } from '../fold/call.js';
import type { Run } from '../fold/conversation.js';
import { callsOf } from '../fold/queries.js';
import { askWithRetries } from '../loop/retry.js';
import type { RunContext } from '../loop/runtime.js';
import { asOneLine, type Described } from '../view/description.js';
import { plainSummary } from '../view/receipt.js';
import { askOwner, type ValidCall, validateCall } from './validate-call.js';

/** What the tool's `describe` says of a call now. If its answer was on an approval card, a transient error is retried. */
export async function describeCall(context: RunContext, valid: ValidCall): Promise<Described | undefined> {
  const { call, tool } = valid;
  if (call.summary) return { summary: call.summary };
  const wasOnCard = call.approvals.length > 0 && call.shownAs !== plainSummary(tool.title, call);
  return askDescribe(context, valid, wasOnCard ? askWithRetries : askOwner).catch(() => undefined);
}

/** For a tool with `actsOnPage`: what it would do now. Rejects if it cannot, or if that is not what was approved. */
export async function describeOnPage(context: RunContext, valid: ValidCall): Promise<Described | undefined> {
  const { approvals, shownAs } = valid.call;
  const described = await askDescribe(context, valid, askOwner);
  if (described && approvals.length && asOneLine(described) !== shownAs)
    throw new Error('the page has changed since this was approved. Read it again.');
  return described;
}

async function askDescribe(
  context: RunContext,
  { call, tool, input }: ValidCall,
  ask: typeof askWithRetries,
): Promise<Described | undefined> {
  if (!tool.definition.describe) return undefined;
  const batch = {
    // Few tools read it, and making it for each call of a long batch would be quadratic.
    get before() {
      return writesBefore(context.run(), call);
    },
  };
  const words = await ask(context, async () => tool.definition.describe?.(input, batch));
  if (!words || typeof words !== 'object') return words ? { summary: String(words) } : undefined;
  const given = toJson(words.changes).value;
  const changes = (Array.isArray(given) ? given : [])
    .filter(isObject)
    .map(({ field, from, to }) => ({ field: String(field ?? ''), from, to }));
  return {
    summary: String(words.summary || tool.title),
    changes: changes.length ? changes : undefined,
    ...(words.done && { done: String(words.done) }),
  };
}

function writesBefore(run: Run, call: Call): DescribeContext['before'] {
  const calls = callsOf(run, queueWith(run, call));
  const position = calls.findIndex(({ id }) => id === call.id);
  return calls
    .slice(0, Math.max(0, position))
    .filter((other) => other.writes && !isSettled(other))
    .map(({ tool, args }) => ({ tool, args: structuredClone(args) }));
}

/** What a card says of a call: its tool's `describe`, or else its title and arguments. */
export async function describeForCard(context: RunContext, valid: ValidCall): Promise<Described> {
  return (await describeCall(context, valid)) ?? { summary: plainSummary(valid.tool.title, valid) };
}

/** The heading of a card of several calls. Each tool's calls are summed up by its `describeBatch`, or else counted. */
export async function describeBatch(
  context: RunContext,
  calls: readonly Pick<ValidCall, 'tool' | 'input'>[],
): Promise<string> {
  const parts = [...new Set(calls.map(({ tool }) => tool))].map(async (tool) => {
    const inputs = calls.filter((call) => call.tool === tool).map(({ input }) => input);
    const words = await askOwner(context, () => tool.definition.describeBatch?.(inputs)).catch(() => '');
    return String(words || `${tool.title} × ${inputs.length}`);
  });
  return (await Promise.all(parts)).join(', ');
}

/** `describe` may ask a server, so a long batch is described a few calls at a time. */
export async function describeAll<Item, Described>(
  { settings }: RunContext,
  items: readonly Item[],
  describeOne: (item: Item) => Promise<Described>,
): Promise<Described[]> {
  const { concurrency } = settings().limits;
  const described: Described[] = [];
  while (described.length < items.length)
    described.push(
      ...(await Promise.all(items.slice(described.length, described.length + concurrency).map(describeOne))),
    );
  return described;
}

/** Puts before an event the descriptions of those writes in `calls` that the event does not itself describe. */
export async function withDescriptions(
  context: RunContext,
  event: RunDraft,
  calls: readonly Call[],
): Promise<RunDraft[]> {
  const named =
    event.type === 'question-asked' ? (event.items ?? [event]) : event.type === 'call-started' ? [event] : [];
  const known = new Set(named.map(({ call }) => call));
  return [
    ...(await describeWrites(
      context,
      calls.filter(({ id }) => !known.has(id)),
    )),
    event,
  ];
}

/** The event that stores a title and summary for each open write that lacks them, for the receipt. */
export async function describeWrites(context: RunContext, calls: readonly Call[]): Promise<RunDraft[]> {
  const wanted = calls.flatMap((call) => {
    const tool = call.writes && !call.words && !isSettled(call) && context.tools.get(call.address);
    return call.kind === 'tool' && tool ? { call, tool } : [];
  });
  if (!wanted.length || !(await context.confirmUser(context.signal))) return [];
  const items = await describeAll(context, wanted, async ({ call, tool }) => {
    const valid = tool.definition.describe && (await validateCall(context, call, tool));
    const described = valid?.isValid ? await describeCall(context, valid) : undefined;
    // The arguments of a call on the page are references, which tell a visitor nothing.
    const bare = tool.definition.actsOnPage && tool.definition.describe ? tool.title : undefined;
    return { call: call.id, title: tool.title, summary: described ? asOneLine(described) : bare };
  });
  return [{ type: 'calls-described', items }];
}
