import { parseJson } from '../base/json.js';
import { LazyPart } from '../base/lazy-part.js';
import type { WireCall } from './assemble-calls.js';
import type { ModelRequest } from './model.js';

export interface Words {
  text: string;
  reasoning: string;
}

/** Where the reasoning lies in a reply's content, and where the answer starts. An open end grows with the content. */
interface Layout {
  thoughts: [from: number, to?: number][];
  answer?: number;
}

const thinkTag = /[<◁]\/?(?:(?:seed:|mm:)?think|thinking|thought|reasoning)[>▷]|\[\/?THINK\]/g;
/** What may yet grow into a tag. */
const halfTag = /(?:[<◁]\/?[\w:]{0,14}|\[\/?[A-Z]{0,5})$/;
const code =
  /(?:^|\n)[ \t>]*(`{3,12}|~{3,12})[^`\n]{0,200}(?=\n)[\s\S]*?(?:\n[ \t>]*\1|$)|(`{1,3})[^`\n].{0,500}?(?:\2|$)/g;

/** Past this, a reply that holds think tags or a plan block is read again only at its end. */
const maxCharactersRead = 20_000_000;

/** A text that is read only by `slice`, with positions from 0 to its length. */
interface Sliceable {
  length: number;
  slice(from: number, to?: number): string;
}

const endLength = 1000;

/** Slicing a string that has just grown copies all of it. This keeps the end apart, so that a stream takes linear time. */
class GrowingText implements Sliceable {
  length = 0;
  #start = '';
  #end = '';

  append(piece: string): void {
    this.length += piece.length;
    this.#end += piece;
    if (this.#end.length < 2 * endLength) return;
    this.#start += this.#end.slice(0, -endLength);
    this.#end = this.#end.slice(-endLength);
  }

  slice(from: number, to = this.length): string {
    const inEnd = (position: number): number => Math.max(0, position - this.#start.length);
    return this.#start.slice(from, to) + this.#end.slice(inEnd(from), inEnd(to));
  }
}

/** A reply's content, in which some servers leave the model's reasoning. */
export class ReplyText {
  /** The content, up to an end that is held back because it may grow into a tag. */
  readonly #settled = new GrowingText();
  #held = '';
  #charactersRead = 0;
  #layout: Layout = { thoughts: [], answer: 0 };

  get content(): string {
    return this.#settled.slice(0) + this.#held;
  }

  /** Adds a piece, and gives what may be shown so far. The content is read again only near a tag. */
  add(piece: string, reasoning: string): Words {
    const unsettled = this.#held + piece;
    const end = this.#settled.slice(Math.max(0, this.#settled.length - 20)) + unsettled;
    this.#held = halfTag.exec(unsettled.slice(-40))?.[0] ?? '';
    this.#settled.append(unsettled.slice(0, unsettled.length - this.#held.length));
    if (piece && this.#charactersRead < maxCharactersRead && end.search(thinkTag) >= 0) {
      this.#charactersRead += this.content.length;
      this.#layout = layOut(this.content, !!reasoning);
    }
    return wordsOf(this.#settled, this.#layout, reasoning);
  }

  /** The text that `add` last gave, in a form that is cheap to slice. */
  sliceable({ length }: string): Sliceable {
    const start = this.#settled.length - length;
    return { length, slice: (from, to = length) => this.#settled.slice(start + from, start + to) };
  }

  /** The whole content, read the same however it was cut. */
  finish(reasoning: string): Words {
    // The line break closes no code, so a stray backtick hides nothing.
    return wordsOf(this.content, layOut(`${this.content}\n`, !!reasoning), reasoning);
  }
}

function wordsOf(content: Sliceable, { thoughts, answer }: Layout, reasoning: string): Words {
  const text = answer === undefined ? '' : content.slice(answer);
  const inline = thoughts.map((thought) => content.slice(...thought).trim()).filter(Boolean);
  return { text: thoughts.length ? text.trimStart() : text, reasoning: reasoning + inline.join('\n') };
}

const withoutCode = (text: string): string => text.replace(code, ({ length }) => 'x'.repeat(length));
const isCloser = ([tag]: RegExpMatchArray): boolean => tag[1] === '/';

function layOut(content: string, hasReasoning: boolean): Layout {
  const thoughts: Layout['thoughts'] = [];
  for (let from = 0; ; ) {
    const rest = content.slice(from);
    // Tags in the strings of a step's output are data.
    if (parseJson(rest) !== undefined) return { thoughts, answer: from };
    const prose = withoutCode(rest);
    const [tag] = prose.matchAll(thinkTag);
    const isFirst = tag && !rest.slice(0, tag.index).trim();
    // Some chat templates write the opener themselves, so that the reply has only the closer.
    const endsThought = tag && isCloser(tag) && !hasReasoning && !thoughts.length;
    if (!tag || !(isFirst || endsThought) || thoughts.length > 8) return { thoughts, answer: from };
    const start = isCloser(tag) ? 0 : tag.index + tag[0].length;
    // Reasoning may leave a block of code open.
    const closer = [...prose.matchAll(thinkTag), ...rest.matchAll(thinkTag)].find(isCloser);
    thoughts.push([from + start, closer && from + closer.index]);
    if (!closer) return { thoughts };
    from += closer.index + closer[0].length;
  }
}

// Small models write a script well in a fenced block, and not at all inside a JSON string.

const marker = /(?:^|\n)```plan[ \t\r]*\n/;
/** What may yet grow into the marker. */
const halfMarker = /\n(`{1,2}|```(?:p|pl|pla|plan[ \t\r]*)?)$/;
const fenceLine = /^[ \t]*(`{3,}(?!.*`)|~{3,})(.*)$/gm;

/** Up to this many characters after a block may be a stray tag, with a tool call still to come. */
const maxCharactersAfter = 24;

interface Block {
  /** The words ahead of it. */
  text: string;
  script: string;
  isClosed: boolean;
  /** How many characters of words follow it. */
  after: number;
}

/** Turns a reply's `plan` block into a call of `tool`. */
export class PlanBlock {
  #end = '\n';
  #length = 0;
  #isMarked = false;
  #charactersRead = 0;
  #block: Block | undefined;

  constructor(private readonly tool: string) {}

  /** The model has gone on to guess the block's result. Those words are dropped, so the reply need not be read further. */
  get isOver(): boolean {
    return Number(this.#block?.after) > maxCharactersAfter;
  }

  /** Given the answer so far, gives what may be shown of it, and the call so far. */
  preview(text: Sliceable): { text: string; calls: WireCall[] } {
    const recent = text.length < this.#length ? `\n${text.slice(0)}` : this.#end + text.slice(this.#length);
    this.#length = text.length;
    this.#end = recent.slice(-20);
    this.#isMarked ||= marker.test(recent);
    if (this.#isMarked && this.#charactersRead < maxCharactersRead) {
      this.#charactersRead += text.length;
      this.#block = findBlock(text.slice(0));
    }
    if (this.#block) return { text: this.#block.text, calls: [this.#callOf(this.#block)] };
    const held = halfMarker.exec(this.#end)?.[1]?.length ?? 0;
    return { text: text.slice(0, Math.max(0, text.length - held)), calls: [] };
  }

  /** `isWhole`: the model ended the reply itself. If not, an open block gives broken arguments, and is not run. */
  finish(text: string, isWhole: boolean): { text: string; calls: WireCall[] } {
    const block = findBlock(text);
    if (!block) return { text, calls: [] };
    return { text: block.text, calls: [this.#callOf({ ...block, isClosed: block.isClosed || isWhole })] };
  }

  #callOf({ script, isClosed }: Block): WireCall {
    const json = JSON.stringify({ script });
    return { id: '', name: this.tool, arguments: isClosed ? json : json.slice(0, -2) };
  }
}

/**
 * The block must open or end the reply, at the margin and in no other fence. Anywhere else it is being quoted.
 * Words after an opening block were written before it ran, and are dropped.
 */
function findBlock(text: string): Block | undefined {
  let open: RegExpExecArray | undefined;
  for (const line of [...text.matchAll(fenceLine), undefined]) {
    if (!open) {
      open = line;
      continue;
    }
    if (line && (!line[1]?.startsWith(open[1] as string) || line[2]?.trim())) continue;
    const before = text.slice(0, open.index).trimEnd();
    const after = line ? text.slice(line.index + line[0].length).trim().length : 0;
    if (open[0].trimEnd() === '```plan' && (!before || !after)) {
      const script = text.slice(open.index + open[0].length, line?.index).trim();
      return { text: before, script, isClosed: !!line, after };
    }
    open = undefined;
  }
  return undefined;
}

const finder = new LazyPart('calls written as text', () => import('./find-text-call.js'));

/** Every spelling that `findTextCall` knows has one of these, or else a tool's name with its arguments beside it. */
const markup = String.raw`<[\s|｜]{0,6}(?:\w{1,12}[:_])?(?:tool|function|invoke|dsml|python|action|channel)|\[(?:tool[_ ][cr]|calling )|functools\[|to=functions|✿F|\x60{3}(?:tool|plan)|\bscript["']?\s*:\s*["'\x60[]|\[\w+\(\w*[=)]`;

/** A line that starts so may lead up to a call. */
const startOfCode =
  /`{3}(?:json|js|javascript|python|xml)\s*\n|(?:`{3}\s*)?^[ \t]*(?:[{<]|>>>|\[\s*(?:\{|$)|\/\/|(?:const|let|for ?\(|async|await|return)\b|Thought:|Action:)/m;
/** A call names its tool within this many characters of such a line, or else those are shown. */
const longestLeadIn = 240;
/** An end of the text that may yet grow into the start of a call. */
const halfStart =
  /(?:<[\s|｜]{0,6}(?:[\w:=▁|｜]{1,40}>?\s*)?|\[\s*(?:[\w-]{1,64}(?:\(\w*)?)?|(?:\[\s*)?\{\s*(?:(?:["']|\w+:)[\s\S]*|\w*)|`{1,3}\w{0,10}|`{3}\s*\[?\w*|(?<=^|\n)[/>]{1,2}|✿)$/;
const leadingWords = [
  'const',
  'await',
  'Thought:',
  'Action:',
  'functools',
  'functions.',
  'call:',
  'to=functions',
];

/**
 * Watches a reply for a call that the model wrote as text. From the first sign of one, the rest is held back until the
 * reply is whole. Only then is the code fetched that tells a call from an answer that quotes one.
 */
export class TextCalls {
  readonly #names: string[];
  readonly #sign: RegExp;
  #read = 0;
  #shown = 0;
  #hasSign = false;

  constructor(private readonly prompt: Pick<ModelRequest, 'messages' | 'tools'>) {
    this.#names = prompt.tools?.map((tool) => tool.function.name) ?? [];
    const named = String.raw`(?:${this.#names.join('|')}|askModel|askUser)(?:["']\]?\s*[,:}(>]|[([>]|:\d| \w+=|\s*(?:\{|<?arg|\x60{3}|\**Action ))`;
    this.#sign = RegExp(this.#names.length ? `${markup}|${named}` : markup, 'i');
  }

  /** Given the answer so far, gives what may be shown of its first `length` characters. Only its end is read. */
  preview(text: Sliceable, length = text.length): string {
    // Words that turn out to be reasoning are taken back.
    if (length < this.#read) [this.#shown, this.#hasSign] = [0, false];
    this.#read = length;
    if (!this.#hasSign) {
      const from = Math.max(0, this.#shown - 80);
      const sign = this.#sign.exec(text.slice(from, length));
      this.#hasSign = !!sign;
      this.#shown = this.#startOfLeadIn(text, sign ? from + sign.index : length);
    }
    return text.slice(0, this.#shown);
  }

  /** Where the words before `end` stop being plain prose. */
  #startOfLeadIn(text: Sliceable, end: number): number {
    const from = Math.max(Math.min(this.#shown, end), end - longestLeadIn);
    // The first character stands for what came before, so that the middle of a line is not taken for its start.
    const recent = (from && text.slice(from - 1, from) !== '\n' ? '…' : '\n') + text.slice(from, end);
    const [word = ''] = /[\w.:=-]{1,80}\s*$/.exec(recent) ?? [];
    const begun = word.trim().replace(/^(call:|functions\.)|:\d*$/g, '');
    const isName = word !== 'a' && [...this.#names, ...leadingWords].some((name) => name.startsWith(begun));
    const starts = [startOfCode, halfStart].map((start) => start.exec(recent)?.index ?? recent.length);
    const start = Math.min(...starts, recent.length - (isName ? word.length : 0));
    return from + Math.max(0, start - 1);
  }

  /** Where a call starts in the whole answer, if it has one. */
  async find(text: string): Promise<number | undefined> {
    return this.#sign.test(text) ? (await finder.load()).findTextCall(text, this.prompt) : undefined;
  }
}
