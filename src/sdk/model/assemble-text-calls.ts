import { LazyPart } from '../base/lazy-part.js';
import type { Sliceable } from './assemble-text.js';
import type { ModelRequest } from './model.js';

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
