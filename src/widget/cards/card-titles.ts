import type { Json, Pending } from '../../sdk/index.js';
import { showHidden } from '../controls/show-hidden.js';
import type { Strings } from '../locales/english.js';

/** An approval by the visitor or by someone outside. */
export type Approval = Extract<Pending, { items: unknown }>;

export type Item = Approval['items'][number];

/** One of the tools on a card, with its items and the index of the first. */
interface CardTool {
  title: string;
  first: number;
  items: Set<Item>;
}

/** A card's tools, in order of first use. Where two share a title, each has its name after it. */
export function toolsOf(items: readonly Item[]): CardTool[] {
  const tools = new Map<string, CardTool & { name: string }>();
  for (const [first, item] of items.entries()) {
    const key = `${item.tool} ${item.origin}`;
    const tool = tools.get(key) ?? { name: item.tool, title: item.title, first, items: new Set() };
    tools.set(key, tool);
    tool.items.add(item);
  }
  return [...tools.values()].map((tool, _, all) =>
    all.some((other) => other !== tool && other.title === tool.title)
      ? { ...tool, title: `${tool.title} (${tool.name})` }
      : tool,
  );
}

/** The label for a card's kind. A tool's question names the tool, since the words are not the assistant's. */
export function kindOf(pending: Pending, strings: Strings): string {
  return pending.kind === 'question' && pending.from
    ? strings.questionFrom(showHidden(pending.from))
    : strings.cards[pending.kind];
}

/** What a pending item is about. `separator` stands between the tools of a batch. */
export function headlineOf(pending: Pending, strings: Strings, separator = ' · '): string {
  return showHidden(subjectOf(pending, strings, separator));
}

function subjectOf(pending: Pending, strings: Strings, separator: string): string {
  if (pending.kind === 'resume') return strings.resumeQuestion;
  if (pending.kind === 'question') return pending.question;
  if ('items' in pending && isBatch(pending) && onlyCounts(pending))
    return countTools(pending.items, strings, separator);
  return pending.kind === 'plan-review' ? pending.plan.goal || strings.plan : pending.summary;
}

/** Each tool's title, and how many of the items are its calls. */
export const countTools = (items: readonly Item[], strings: Strings, separator = ' · ') =>
  toolsOf(items)
    .map(({ title, items }) => strings.toolCount(title, items.size))
    .join(separator);

/** Whether a batch's summary is the one that the SDK writes for tools with no `describeBatch`. */
export const onlyCounts = ({ items, summary }: Pick<Approval, 'items' | 'summary'>) =>
  summary ===
  toolsOf(items)
    .map((tool) => `${items[tool.first]?.title} × ${tool.items.size}`)
    .join(', ');

/** Whether an item makes a change that the receipt will offer no Undo for. */
export const isFinal = ({ canUndo, onlyReads }: Item) => !canUndo && !onlyReads;

/** A card's heading. A default summary only repeats the arguments below it, so the tool's title is used instead. */
export function titleOf(pending: Pending, strings: Strings): string {
  return 'summary' in pending && !isBatch(pending) && isDefaultSummary(pending.title, pending)
    ? showHidden(pending.title)
    : headlineOf(pending, strings, '\n');
}

const isBatch = (pending: Pending) => 'items' in pending && pending.items.length > 1;

/** The arguments to show. A call on the page is told by its description alone. */
export const shownArguments = (item: Item): Json =>
  item.actsOnPage && !isDefaultSummary(item.title, item) ? {} : item.args;

/** Whether a summary is the one that the SDK writes for a tool with no `describe`. */
export function isDefaultSummary(title: string, { summary, args }: { summary: string; args: Json }): boolean {
  return summary.startsWith(`${title} (${Object.keys(Object(args))[0]}: `);
}
