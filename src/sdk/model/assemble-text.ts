import { isObject, type Json, parseJson } from '../json.js';

export interface Words {
  text: string;
  reasoning: string;
}

/** Where the reasoning and the answer lie in a reply's content. An open end grows with the content. */
interface Layout {
  thoughts: [from: number, to?: number][];
  answer?: [from: number, to?: number];
}

const thinkTag = /[<◁]\/?(?:(?:seed:|mm:)?think|thinking|thought|reasoning)[>▷]|\[\/?THINK\]/g;
/** The start of a call in a model's own markup. A tag that prose only mentions has no call after it. */
const callMarkup =
  /<[\s|｜]{1,6}(?:DSML[\s|｜]|tool[▁_]calls?[▁_](?:section_)?begin|python_tag)|<(?:\w{1,12}:)?(?:tool_calls?|function_calls)>(?:\s*(?:[{[<]|$)|[\w.-]{1,64}\s*(?:[<({]|$))|\[TOOL_CALLS\](?:\s*(?:[{[]|$)|[\w-])|<function=[\w.-]{1,64}>|<\|channel\|>\w{1,12} to=/;
const jsonCall =
  /(?:\[\s*)?\{\s*(?:"type":\s*"function",\s*)?"name":\s*"([\w-]{1,64})",\s*"(?:arguments|parameters)"/g;
const anyMark = new RegExp([thinkTag, callMarkup, jsonCall].map(({ source }) => source).join('|'));
/** What may yet grow into a tag. */
const halfTag = /(?:[<◁][\s|｜/]{0,6}[\w:=▁|｜]{0,30}|\[\/?[A-Z_]{0,10})$/;
const code =
  /(?:^|\n)[ \t>]*(`{3,12}|~{3,12})[^`\n]{0,200}(?=\n)[\s\S]*?(?:\n[ \t>]*\1|$)|(`{1,3})[^`\n].{0,500}?(?:\2|$)/g;

/** Past this, a reply that is full of marks is read again only at its end. */
const maxCharactersRead = 20_000_000;

/** A reply's content, in which some servers leave the model's reasoning and its calls. */
export class ReplyText {
  /** The content, up to an end that is held back because it may grow into a tag. */
  #settled = '';
  #held = '';
  /** Kept apart, since slicing the end off a string that has just grown copies all of it. */
  #end = '';
  #charactersRead = 0;
  #layout: Layout = { thoughts: [], answer: [0] };

  constructor(private readonly toolNames: string[] = []) {}

  get content(): string {
    return this.#settled + this.#held;
  }

  /** Adds a piece, and gives what may be shown so far. The content is read again only near a mark. */
  add(piece: string, reasoning: string): Words {
    this.#end = this.#end.slice(-120) + piece;
    const unsettled = this.#held + piece;
    this.#held = halfTag.exec(unsettled.slice(-40))?.[0] ?? '';
    this.#settled += unsettled.slice(0, unsettled.length - this.#held.length);
    if (piece && this.#charactersRead < maxCharactersRead && anyMark.test(this.#end)) {
      this.#charactersRead += this.content.length;
      this.#layout = layOut(this.content, !!reasoning, this.toolNames);
    }
    return wordsOf(this.#settled, this.#layout, reasoning);
  }

  /** The whole content, read the same however it was cut. A call that came as text is left out. */
  finish(reasoning: string): Words & { hasTextCall: boolean } {
    // The line break closes no code, so a stray backtick hides nothing.
    const layout = layOut(`${this.content}\n`, !!reasoning, this.toolNames);
    const words = wordsOf(this.content, layout, reasoning);
    // A reply that is one block of code and nothing else is not quoting it.
    const data = parseJson(words.text.trim().replace(/^```(?:json)?|```$/g, ''));
    if (isCall(data, this.toolNames)) return { ...words, text: '', hasTextCall: true };
    return { ...words, hasTextCall: layout.answer?.[1] !== undefined };
  }
}

function wordsOf(content: string, { thoughts, answer }: Layout, reasoning: string): Words {
  const text = answer ? content.slice(...answer) : '';
  const inline = thoughts.map((thought) => content.slice(...thought).trim()).filter(Boolean);
  return { text: thoughts.length ? text.trimStart() : text, reasoning: reasoning + inline.join('\n') };
}

const withoutCode = (text: string): string => text.replace(code, ({ length }) => 'x'.repeat(length));
const isCloser = ([tag]: RegExpMatchArray): boolean => tag[1] === '/';

function layOut(content: string, hasReasoning: boolean, toolNames: string[]): Layout {
  const thoughts: Layout['thoughts'] = [];
  for (let from = 0; ; ) {
    const rest = content.slice(from);
    // Tags in the strings of a step's output are data.
    if (parseJson(rest) !== undefined) return { thoughts, answer: [from] };
    const prose = withoutCode(rest);
    const [tag] = prose.matchAll(thinkTag);
    const isFirst = tag && !rest.slice(0, tag.index).trim();
    // Some chat templates write the opener themselves, so that the reply has only the closer.
    const endsThought = tag && isCloser(tag) && !hasReasoning && !thoughts.length;
    if (!tag || !(isFirst || endsThought) || thoughts.length > 8) {
      const named = [...prose.matchAll(jsonCall)].find(([, name]) => toolNames.includes(name as string));
      const call = Math.min(callMarkup.exec(prose)?.index ?? Infinity, named?.index ?? Infinity);
      return { thoughts, answer: [from, call < Infinity && toolNames.length ? from + call : undefined] };
    }
    const start = isCloser(tag) ? 0 : tag.index + tag[0].length;
    // Reasoning may leave a block of code open.
    const closer = [...prose.matchAll(thinkTag), ...rest.matchAll(thinkTag)].find(isCloser);
    thoughts.push([from + start, closer && from + closer.index]);
    if (!closer) return { thoughts };
    from += closer.index + closer[0].length;
  }
}

function isCall(data: Json | undefined, toolNames: string[]): boolean {
  const [outer] = [isObject(data) ? (data.tool_calls ?? data) : data].flat();
  const call = isObject(outer) && isObject(outer.function) ? outer.function : outer;
  return (
    isObject(call) &&
    toolNames.includes((call.name ?? call.tool ?? call.function) as string) &&
    ['arguments', 'parameters', 'args', 'input'].some((key) => key in call)
  );
}
