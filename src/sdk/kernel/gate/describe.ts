import type { RunDraft } from '../../format/events.js';
import { isSettled } from '../decide/schedule.js';
import type { Call } from '../fold/call.js';
import { askWithRetries } from '../loop/retry.js';
import type { RunContext } from '../loop/runtime.js';
import { plainSummary } from '../view/receipt.js';
import { askOwner, type ValidCall, validateCall } from './validate-call.js';

/** What the tool's `describe` says of a call now. If its answer was on an approval card, a transient error is retried. */
export async function describeCall(
  context: RunContext,
  { call, tool, input }: ValidCall,
): Promise<string | undefined> {
  if (call.summary || !tool.definition.describe) return call.summary;
  const wasOnCard = call.approvals.length > 0 && call.shownAs !== plainSummary(tool.title, call);
  const words = await (wasOnCard ? askWithRetries : askOwner)(context, () =>
    tool.definition.describe?.(input),
  ).catch(() => '');
  return words ? String(words) : undefined;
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
    const summary = valid?.isValid ? await describeCall(context, valid) : undefined;
    return { call: call.id, title: tool.title, summary };
  });
  return [{ type: 'calls-described', items }];
}
