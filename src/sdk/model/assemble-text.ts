import { parseJson } from '../base/json.js';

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

/** Past this, a reply that is full of tags is read again only at its end. */
const maxCharactersRead = 20_000_000;

/** A text that is read only by `slice`, with positions from 0 to its length. */
export interface Sliceable {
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
  /** Kept apart, since slicing the end off a string that has just grown copies all of it. */
  #end = '';
  #charactersRead = 0;
  #layout: Layout = { thoughts: [], answer: 0 };

  get content(): string {
    return this.#settled.slice(0) + this.#held;
  }

  /** Adds a piece, and gives what may be shown so far. The content is read again only near a tag. */
  add(piece: string, reasoning: string): Words {
    this.#end = this.#end.slice(-20) + piece;
    const unsettled = this.#held + piece;
    this.#held = halfTag.exec(unsettled.slice(-40))?.[0] ?? '';
    this.#settled.append(unsettled.slice(0, unsettled.length - this.#held.length));
    if (piece && this.#charactersRead < maxCharactersRead && this.#end.search(thinkTag) >= 0) {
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
