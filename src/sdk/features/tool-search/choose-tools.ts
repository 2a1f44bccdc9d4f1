import type { PageRecord } from '../../format/events.js';
import type { Situation } from '../../kernel/call-kind.js';
import { estimateTokens } from '../../kernel/turn/prompt/shorten.js';
import type { ModelTool } from '../../model/model.js';
import type { RegisteredTool } from '../../tools/registry.js';
import { wantedTools } from './likely-tools.js';
import { searchToolAmong } from './search-kind.js';
import { costOf, shortenTool } from './shorten-tool.js';
import { indexOf, type ToolIndex } from './tool-index.js';

/** What one request carries of a thread's many tools. */
export interface ToolChoice {
  /** To describe to the model. Long ones are shortened copies. */
  tools: RegisteredTool[];
  /** To store with the request, since the next choice starts from it. */
  offered: string[];
  search: ModelTool;
  /** A sentence that tells the model when to search. */
  advice: string;
}

/** The chosen tools and the search cost this many times what 15 of the thread's tools would, up to `mostTokens`. */
const costFactor = 1.6;
const mostTokens = 6000;
const mostChosen = 24;
/** These many are chosen whatever they cost, so that a search always brings its best matches. */
const fewestChosen = 5;
const mostPinned = 20;

const pageTools = /^(read_page|fill_form|press|open_page)$/;

/** What depends on the tools alone. */
interface Catalogue {
  pinned: RegisteredTool[];
  search: ModelTool;
  /** In tokens, for the tools that are not pinned. */
  room: number;
}

const catalogues = new WeakMap<ToolIndex, Catalogue>();

/** Tools come first in a provider's cache, so the choice changes only when a tool is needed that it lacks. */
export function chooseTools(situation: Situation, page: PageRecord): ToolChoice {
  const index = indexOf(situation.tools);
  const catalogue = catalogues.get(index) ?? makeCatalogue(index);
  catalogues.set(index, catalogue);
  const { pinned, search, room } = catalogue;

  const toolsNamed = (names: readonly string[]): RegisteredTool[] =>
    [...new Set(names)]
      .flatMap((name) => index.byName.get(name) ?? [])
      .filter((tool) => !pinned.includes(tool));
  // A tool that must be followed by another is of no use alone.
  const withFollowers = (names: string[]): string[] =>
    names.flatMap((name) => [name, ...(index.byName.get(name)?.definition.followedBy ?? [])]);
  const { before, needed, others } = wantedTools(situation, page, index);
  const own = index.tools.flatMap(({ name, definition }) => (definition.origin ? [] : name));
  const stands = before && thatFit(toolsNamed(needed), room).every(({ name }) => before.includes(name));
  const chosen = thatFit(toolsNamed(stands ? before : withFollowers([...needed, ...others, ...own])), room);
  return {
    tools: [...pinned, ...index.tools.filter((tool) => chosen.includes(tool))].map(shortenTool),
    offered: chosen.map(({ name }) => name),
    search,
    advice: `If a tool that you need is not listed, first call ${search.function.name}, outside any plan.`,
  };
}

/** The longest start of the list that fits. Tools share types and wording, so their cost is not a sum. */
function thatFit(tools: RegisteredTool[], room: number): RegisteredTool[] {
  const fits = (count: number): boolean => costOf(tools.slice(0, count).map(shortenTool)) <= room;
  if (tools.length <= mostChosen && fits(tools.length)) return tools;
  let count = fewestChosen;
  for (let most = Math.min(tools.length, mostChosen); count < most; ) {
    const middle = Math.ceil((count + most) / 2);
    if (fits(middle)) count = middle;
    else most = middle - 1;
  }
  return tools.slice(0, count);
}

function makeCatalogue(index: ToolIndex): Catalogue {
  const pinned = pinnedAmong(index.tools);
  const rest = index.tools.filter((tool) => !pinned.includes(tool));
  const tokens = Math.min(mostTokens, costFactor * costOfFifteen(rest));
  const kinds = index.kinds(Math.min(tokens / 2, 1600)).join(' ');
  const description = `Search all ${index.tools.length} tools by a few words for the action and its object, in the language of the tools' names. The best matches become listed. A tool's exact name gives its full signature. Tools exist for: ${kinds}`;
  const search: ModelTool = {
    type: 'function',
    function: { ...searchToolAmong([...index.byName.keys()]), description },
  };
  const share = Math.max(0.4, 1 - pinned.length / 15);
  return { pinned, search, room: share * tokens - estimateTokens(search) };
}

/** Always offered: the tools that work the page, the page's own if they are few, and then those of the smallest sources. */
function pinnedAmong(tools: RegisteredTool[]): RegisteredTool[] {
  const pinned = tools.filter(({ name }) => pageTools.test(name));
  const sources = new Map<string, RegisteredTool[]>([['', []]]);
  for (const tool of tools) {
    const origin = tool.definition.origin ?? '';
    if (!sources.has(origin)) sources.set(origin, []);
    if (!pinned.includes(tool)) sources.get(origin)?.push(tool);
  }
  const [own = [], ...imported] = sources.values();
  if (own.length <= mostPinned) pinned.push(...own);
  for (const source of imported.sort((a, b) => a.length - b.length))
    if (pinned.length + source.length <= mostPinned / 2) pinned.push(...source);
  return pinned;
}

/** In characters of JSON. */
const hugeTool = 8000;

const lengthOf = ({ definition, input, output }: RegisteredTool): number =>
  Math.min(hugeTool, JSON.stringify([definition.description, input.json, output?.json]).length);

/** Sizes vary hugely, so this is the cost of the shortest of ten samples. */
function costOfFifteen(tools: RegisteredTool[]): number {
  const [shortest] = Array.from({ length: 10 }, (_, at) => {
    const start = Math.floor((at * (tools.length - 15)) / 9);
    const sample = tools.slice(start, start + 15);
    return { sample, length: sample.reduce((sum, tool) => sum + lengthOf(tool), 0) };
  }).sort((a, b) => a.length - b.length);
  return costOf(shortest?.sample.map((tool) => (lengthOf(tool) < hugeTool ? tool : shortenTool(tool))) ?? []);
}
