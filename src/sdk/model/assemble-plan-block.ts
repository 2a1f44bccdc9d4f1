import type { WireCall } from './assemble-calls.js';
import type { Sliceable } from './assemble-text.js';

// Small models write a script well in a fenced block, and not at all inside a JSON string.

const marker = /(?:^|\n)```plan[ \t\r]*\n/;
/** What may yet grow into the marker. */
const halfMarker = /\n(`{1,2}|```(?:p|pl|pla|plan[ \t\r]*)?)$/;
const fenceLine = /^[ \t]*(`{3,}(?!.*`)|~{3,})(.*)$/gm;

/** Past this, a reply that holds the marker is read again only at its end. */
const maxCharactersRead = 20_000_000;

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
