import { Lexer } from 'marked';
import { dialect } from './dialect.js';
import { limits, weigh } from './limits.js';

/** A run of lines that can be lexed without the rest of the text. */
export interface Section {
  kind: 'markdown' | 'code' | 'plain';
  text: string;
  /** The opening fence of code, or the header of a table that began in an earlier section. */
  head: string;
  /** Set if this goes on with the block that the section before it ends in. */
  continues?: 'directly' | 'after-blank';
}

/** Long code, lists and tables are cut into parts of about this many characters. */
const partLength = 2000;

const fenceStart = /^ {0,3}(`{3,}(?!.*`)|~{3,})/s;
const fenceEnd = /^ {0,3}(`{3,}|~{3,})[ \t]*\n$/;
const itemStart = /^( {0,3}(?:[*+-]|\d{1,9}[.)]))(?: {1,4}(?=\S)|[ \t\n])/;
const interruptingItem = /^ {0,3}(?:[*+-]|1[.)])[ \t]+\S/;
const rule = /^ {0,3}([*_-])[ \t]*\1[ \t]*\1/;

/**
 * Cuts a text into sections, a line at a time. A cut depends only on the lines up to it, so a text is cut
 * in the same places however it arrives.
 */
export class SectionSplitter {
  readonly finished: Section[] = [];
  open: Section = { kind: 'markdown', text: '', head: '' };

  #weight = 0;
  #fence = '';
  /** The column of the open top-level list item's content, or 0. */
  #item = 0;
  #items = 0;
  #tableHead = '';
  #previous = '';
  #blockEnded = true;

  /** Takes one line, with its line feed. */
  add(line: string) {
    if (this.#fence) return this.#addCode(line);
    if (this.#weight <= limits.weight && this.#place(line) === 'fence') return;
    const { open } = this;
    if (open.kind === 'plain' && open.text.length >= limits.section) this.#cut('plain', 'directly');
    this.open.text += line;
    if (this.open.text.length > limits.section) this.open.kind = 'plain';
    this.#previous = line;
  }

  #addCode(line: string) {
    if (fenceEnd.exec(line)?.[1]?.startsWith(this.#fence)) {
      this.#fence = '';
      return this.#cut('markdown');
    }
    if (this.open.text.length >= partLength) this.#cut('code', 'directly', this.open.head.slice(0, 9));
    this.open.text += line;
  }

  /** Starts a new section if this line should begin one. */
  #place(line: string): 'fence' | undefined {
    const ended = this.#blockEnded;
    const tableHead = this.#tableHead;
    const indent = (/^[ \t]*/.exec(line)?.[0] ?? '')
      .replace(/^ {0,3}\t/, '    ')
      .replaceAll('\t', '    ').length;
    this.#blockEnded = /^[ \t]*\n/.test(line);
    this.#tableHead = '';
    if (this.#blockEnded || indent >= (this.#item || 4) || indent >= 4) return;

    const long = this.open.text.length >= partLength;
    const fence = fenceStart.exec(line.slice(0, partLength))?.[1];
    const isRule = rule.test(line) && new Set(line.replace(/\s/g, '')).size === 1;
    const item = isRule ? null : itemStart.exec(line);
    if (fence) {
      this.#cut('code', undefined, line);
      if (this.open.kind !== 'code') return;
      this.#fence = fence;
      this.#item = 0;
      this.#blockEnded = true;
      return 'fence';
    }
    if (item && (this.#item || ended || interruptingItem.test(line))) {
      this.#items = this.#item ? this.#items + 1 : 1;
      if (this.#items > limits.items) {
        if (this.open.kind !== 'plain') this.#cut('plain');
      } else if (this.#item && long) this.#cut('markdown', ended ? 'after-blank' : 'directly');
      else if (!this.#item && ended) this.#cut('markdown');
      this.#item = item[0].length;
    } else if (/^ *#{1,6}[ \t\n]/.test(line)) {
      this.#cut('markdown');
      this.#item = 0;
      this.#blockEnded = true;
    } else if (ended || isRule || line[indent] === '>') {
      if (ended) this.#cut('markdown');
      this.#item = 0;
    } else if (!this.#item && !item && line.includes('|')) {
      this.#tableHead = tableHead || asTableHead(this.#previous, line);
      this.#items = tableHead ? this.#items + 1 : 0;
      if (this.#items > limits.items) {
        if (this.open.kind !== 'plain') this.#cut('plain');
      } else if (tableHead && long) this.#cut('markdown', 'directly', tableHead);
    }
  }

  #cut(kind: Section['kind'], continues?: Section['continues'], head = '') {
    const { open } = this;
    if (open.text || open.kind === 'code') this.finished.push(open);
    if (open.kind === 'markdown') this.#weight += weigh(open.head + open.text);
    else this.#weight += open.kind === 'code' && !open.continues ? 40 : 1;
    const spent = this.#weight > limits.weight && !this.#fence;
    this.open = spent
      ? { kind: 'plain', text: '', head: '', continues }
      : { kind, text: '', head, continues };
  }
}

function asTableHead(header: string, delimiter: string): string {
  const head = header + delimiter;
  if (head.length > partLength || !/^[\s|:-]+$/.test(delimiter) || /^\s*>/.test(header)) return '';
  const tokenizer = new Lexer(dialect(head.length)).options.tokenizer;
  return tokenizer?.table(head) ? head : '';
}
