import type { Json } from '../../base/json.js';
import type { PageRecord } from '../../format/events.js';
import type { Situation } from '../../kernel/call-kind.js';
import type { Call } from '../../kernel/fold/call.js';
import type { Run, Thread } from '../../kernel/fold/conversation.js';
import { callsOf } from '../../kernel/fold/queries.js';
import { keptRuns } from '../../kernel/fold/replaced-runs.js';
import type { RegisteredTool } from '../../tools/registry.js';
import type { Clue, ToolIndex } from './tool-index.js';

/** Names of tools, the most wanted first. The offer before stands as long as it has all that are `needed`. */
export interface Wanted {
  before?: readonly string[];
  needed: string[];
  others: string[];
}

/** How many earlier requests count. */
const recentRuns = 3;
/** How many of a request's best matches are needed, and how many of the tools that a page brings. */
const bestGuessed = 5;
const mostNew = 8;

const namesOf = (tools: RegisteredTool[], most: number): string[] =>
  tools.slice(0, most).map(({ name }) => name);

/** The first of each list, then the second of each, and so on. */
function inTurns(lists: string[][]): string[] {
  const placed = lists.flatMap((list) => list.map((name, place) => ({ name, place })));
  return placed.sort((a, b) => a.place - b.place).map(({ name }) => name);
}

/** A thread's calls, its scripts' included, the latest first. */
const callsIn = (run: Run, { id }: Pick<Thread, 'id'>): Call[] =>
  run.calls
    .all()
    .filter(({ thread }) => thread === id)
    .reverse();

const usedBy = (calls: Call[]): string[] => [
  ...new Set(calls.flatMap(({ kind, tool }) => (kind === 'search' || kind === 'plan' ? [] : tool))),
];

function foundBy({ kind, result }: Call): string[] {
  const { matches } = Object(result);
  return kind === 'search' && Array.isArray(matches) ? matches : [];
}

const textOf = (value: Json | undefined): string =>
  typeof value === 'string' ? value : JSON.stringify(value ?? '');

/** It depends on the journal and the page alone, so a reload changes nothing. */
export function wantedTools(situation: Situation, page: PageRecord, index: ToolIndex): Wanted {
  const { run, thread } = situation;
  if (!thread.offered) return thread.depth ? forTask(situation, index) : forRequest(situation, page, index);
  const latest = callsOf(run, thread.turns.at(-1) ?? { calls: [] });
  const calls = callsIn(run, thread);
  const asked = inTurns(
    latest.map((call) => (call.status === 'succeeded' ? foundBy(call) : meantBy(call, index))),
  );
  return {
    before: thread.offered,
    needed: [...asked, ...newOnPage(page, run.page, index, run.input)],
    others: [...inTurns([usedBy(calls), inTurns(calls.map(foundBy))]), ...thread.offered],
  };
}

/** The tools that a failed call or script named, and the nearest to any that it made up. The model then has their signatures. */
function meantBy({ kind, tool, args, error }: Call, index: ToolIndex): string[] {
  const nearest = (name: string): string[] => namesOf(index.rank([name, 1]), 3);
  if (kind !== 'plan') return error?.code === 'unknown_tool' ? nearest(tool) : [tool];
  const words = new Set(textOf(Object(args).script).match(/[\w-]+/g));
  const madeUp = [...(error?.message ?? '').matchAll(/no tool (?:or function )?[`"]([\w-]+)/g)];
  return [
    // A script may spell a hyphen as an underscore.
    ...index.tools.flatMap(({ name }) =>
      words.has(name) || words.has(name.replaceAll('-', '_')) ? name : [],
    ),
    ...inTurns(madeUp.map(([, name = '']) => nearest(name))),
  ];
}

/** The page's own tools that have come since the model last saw it, as after a navigation. */
function newOnPage(page: PageRecord, before: PageRecord, index: ToolIndex, request: string): string[] {
  const added = page.tools.filter(
    (name) =>
      !before.tools.includes(name) && index.byName.has(name) && !index.byName.get(name)?.definition.origin,
  );
  if (!added.length) return [];
  const ranked = index.rank([request, 1]).flatMap(({ name }) => (added.includes(name) ? name : []));
  return [...new Set([...ranked, ...added])].slice(0, mostNew);
}

/** A sub-agent or an `askModel` knows nothing but its task. */
function forTask({ run, thread }: Situation, index: ToolIndex): Wanted {
  const { task, instruction } = Object(run.calls.get(thread.id)?.args);
  return { needed: [], others: namesOf(index.rank([textOf(instruction ?? task), 1]), Infinity) };
}

function forRequest({ conversation, run }: Situation, page: PageRecord, index: ToolIndex): Wanted {
  const kept = keptRuns(conversation);
  const earlier = kept.slice(0, kept.indexOf(run));
  const recent = earlier.slice(-recentRuns).reverse();
  const last = earlier.findLast(({ id, threads }) => threads.get(id)?.offered);
  const request: Clue = [run.input, 1];
  const pageOf = (from: Run): string => `${from.page.path} ${textOf(from.context)}`;
  const onPage: Clue = [pageOf(run), 0.3];
  const isNewPage = last && pageOf(last) !== pageOf(run);
  const likely = index.rank(
    request,
    onPage,
    // "Yes, do that" means what the last answer proposed.
    [recent[0]?.text.slice(-300) ?? '', 0.2],
    ...recent.map(({ input }, age): Clue => [input, 0.3 / (age + 1)]),
  );
  const calls = recent.flatMap((old) => callsIn(old, old));
  const familiar = [...usedBy(calls), ...inTurns(calls.map((call) => foundBy(call).slice(0, 3)))];
  const best = namesOf(index.rank(request, ...(isNewPage ? [onPage] : [])), bestGuessed);
  const before = last?.threads.get(last.id)?.offered;
  return {
    before,
    needed: inTurns([best, last ? newOnPage(page, last.page, index, run.input) : []]),
    others: [
      ...inTurns([[...new Set(familiar)], namesOf(likely, 40).filter((name) => !best.includes(name))]),
      ...(before ?? []),
    ],
  };
}
