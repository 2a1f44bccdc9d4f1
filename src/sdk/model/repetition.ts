import type { WireCall } from './assemble-calls.js';

/**
 * How many characters must repeat exactly, beyond `repeats` of the unit, to count as a loop. Honest replies
 * seldom say a sentence twice, may hold equal rows, and may hold long runs of zeros, dashes or base64.
 */
const allowance = { prose: 160, rows: 2000, filler: 8000 };
const repeats = 4;
/** A reply that ran into the output cap did not end by itself, so less is proof enough. */
const allowanceAtCap = { prose: 0, rows: 200, filler: 800 };
const repeatsAtCap = 2;
const mostIdenticalCalls = 12;
const leastCountedRepeats = 20;

const longestUnit = 4096;
/** A unit's length is guessed from where the last this many characters were seen before. */
const gramLength = 32;
const slots = 2 ** 14;

/** Twenty items of a numbered list that differ in nothing but their number. */
const sameItems = /^ *\d+[.)] (.{20,200})$(?:\n+ *\d+[.)] \1$){19}/m;

/** Watches a streaming reply for a model that has fallen into repeating itself. Takes linear time. */
export class RepetitionWatch {
  readonly #text = new Stream();
  readonly #reasoning = new Stream();
  readonly #arguments = new Stream();
  readonly #callCounts = new Map<string, number>();
  #callsCounted = 0;

  /** Takes what one chunk added, and all the calls so far. True once the reply is in a loop. */
  add(pieces: { text: string; reasoning: string; arguments: string }, calls: WireCall[]): boolean {
    return (
      this.#text.add(pieces.text) ||
      this.#reasoning.add(pieces.reasoning) ||
      this.#arguments.add(pieces.arguments) ||
      this.#repeatsCall(calls)
    );
  }

  /** For a reply that hit the output cap. `prompt` tells a list of real numbers from a runaway counter. */
  endsInLoop(prompt: string): boolean {
    return [this.#text, this.#reasoning, this.#arguments].some((stream) => stream.endsInLoop(prompt));
  }

  /** A call is counted once the next has begun, since until then its arguments may grow. */
  #repeatsCall(calls: WireCall[]): boolean {
    while (this.#callsCounted < calls.length - 1) {
      const call = calls[this.#callsCounted++] as WireCall;
      const key = `${call.name} ${call.arguments}`;
      const count = (this.#callCounts.get(key) ?? 0) + 1;
      this.#callCounts.set(key, count);
      if (call.name && count >= mostIdenticalCalls) return true;
    }
    return false;
  }
}

/** One growing text, and how far back from its end it repeats. How it is cut into pieces changes nothing. */
class Stream {
  #tail = '';
  #length = 0;
  #hash = 0;
  #lastSeen?: Int32Array;
  /** The guessed length of the unit, and how many characters in a row have borne the guess out. */
  #period = 0;
  #matched = 0;
  #needed?: number;

  add(piece: string): boolean {
    if (!piece) return false;
    this.#lastSeen ??= new Int32Array(slots);
    const tail = this.#tail.slice(-longestUnit) + piece;
    this.#tail = tail;
    for (let index = tail.length - piece.length; index < tail.length; index++) {
      const code = tail.charCodeAt(index);
      const position = ++this.#length;
      // Each step shifts the hash by one bit, so a character has left it after `gramLength` steps.
      this.#hash = (this.#hash << 1) + Math.imul(code, 0x9e3779b1);
      const slot = Math.imul(this.#hash, 0x85ebca6b) >>> 18;
      if (this.#period && code === tail.charCodeAt(index - this.#period)) this.#matched++;
      else this.#guess(position - (this.#lastSeen[slot] || position));
      this.#lastSeen[slot] = position;

      const beyond = this.#matched - (repeats - 1) * this.#period;
      if (beyond >= allowance.prose) {
        this.#needed ??= allowance[kindOf(tail.slice(index + 1 - this.#period, index + 1))];
        if (beyond >= this.#needed) return true;
      }
      if (position % 256 === 0 && sameItems.test(tail.slice(Math.max(0, index - longestUnit), index)))
        return true;
    }
    return false;
  }

  endsInLoop(prompt: string): boolean {
    const tail = this.#tail.slice(-longestUnit);
    const beyond = this.#matched - (repeatsAtCap - 1) * this.#period;
    const isExact =
      this.#matched >= gramLength && beyond >= allowanceAtCap[kindOf(tail.slice(-this.#period))];
    return isExact || endsInRunawayCounter(tail, prompt);
  }

  #guess(period: number): void {
    this.#period = period <= longestUnit ? period : 0;
    this.#matched = 0;
    this.#needed = undefined;
  }
}

function kindOf(unit: string): keyof typeof allowance {
  // The unit may begin in mid-word.
  const text = unit.repeat(3).replace(/null|true|false|NaN/g, '0');
  const hasWord = /\p{Lo}|[^\p{L}\d\\+/=]\p{L}{2,24}[^\p{L}\d+/=]/u.test(text);
  if (!hasWord) return 'filler';
  if (/[|{}[\]<>=;\t]|",|,\S|\w\(/.test(text)) return 'rows';
  const isPhrase =
    /[.!?]\s|\D\.|\.\p{Lu}|[。！？]|\p{Lo}{4}/u.test(text) ||
    (unit.match(/\p{L}\s+[\p{L}\d]/gu) ?? []).length > 1;
  return isPhrase ? 'prose' : 'rows';
}

/**
 * The same words over and over, around a number that rises by one and that the model was not given.
 * A list of new codes or days looks the same until it ends, so this is asked only at the output cap.
 */
function endsInRunawayCounter(tail: string, prompt: string): boolean {
  // The last number may be cut.
  const parts = [...tail.matchAll(/(\D+)(\d+)/g)]
    .slice(0, -1)
    .map(([, words = '', digits]) => ({ words, number: Number(digits) }));
  const given = new Set(prompt.match(/\d+/g)?.map(Number));
  return [1, 2, 3, 4, 5, 6].some((period) => {
    const last = parts.slice(-period * leastCountedRepeats);
    if (last.length < period * leastCountedRepeats) return false;
    const counters: number[] = [];
    for (const [index, { words, number }] of last.slice(period).entries()) {
      const before = last[index] as (typeof last)[number];
      if (words !== before.words || ![0, 1].includes(number - before.number)) return false;
      if (number > before.number) counters.push(number);
    }
    const isInvented = counters.filter((number) => !given.has(number)).length > counters.length / 2;
    return isInvented && last.some(({ words }) => /\p{L}{2}/u.test(words));
  });
}
