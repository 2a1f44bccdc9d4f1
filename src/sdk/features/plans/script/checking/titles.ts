import type { Comment } from 'acorn';

const maxTitleLength = 200;
/** How many deeper-indented comments may stand between a call site and its title. */
const maxSkipped = 20;

const numbering = /^(?:step\s*\d+[a-z]?\b\s*[.:)–—-]?|\(?\d+[a-z]?(?:[.:)]|\s[–—-])(?!\d))\s*/i;
const commentedOutCode =
  /^(?:(?:const|let|var)\s+(?:[\w$]+\s*=|[[{])|(?:await\s+|return\s+)?[\w$.]+\(.*[){,;]$|(?:if|for|while)\s*\(|[\w$.]+\s*[+-]?=\s*\S+;?$|[\]})]|@|eslint-)|[)\]}];$|\{$|^return\b.*;$/;

/** A comment, or several lines that make one sentence. */
interface Note {
  text: string;
  start: number;
  end: number;
  indent: number;
  isTrailing: boolean;
  isUsed?: boolean;
}

interface Line {
  number: number;
  start: number;
  indent: number;
}

function wordsOf({ value }: Comment): string {
  const lines = value
    .split('\n')
    .map((line) => line.slice(0, 2 * maxTitleLength).replace(/^[\s*/#=-]+|[\s*=-]+$/g, ''));
  return lines
    .filter((line) => /\p{L}/u.test(line) && !commentedOutCode.test(line))
    .join(' ')
    .replace(numbering, '');
}

/** Hands out a script's comments as titles, each at most once. Ask for call sites in the order of the source. */
export class Titles {
  private readonly notes: Note[] = [];
  /** The line of each position in the source. */
  private readonly lines: Line[];

  constructor(source: string, comments: readonly Comment[]) {
    this.lines = new Array(source.length + 1);
    let offset = 0;
    for (const [number, line] of source.split('\n').entries()) {
      const start = offset;
      offset += line.length + 1;
      this.lines.fill({ number, start, indent: line.search(/\S|$/) }, start, offset);
    }
    for (const comment of comments) {
      const { start, end } = comment;
      const text = wordsOf(comment);
      if (!text) continue;
      const { indent, start: lineStart } = this.lineAt(start);
      const isTrailing = lineStart + indent < start;
      const last = this.notes.at(-1);
      const continues = /^\s*\p{Ll}/u.test(comment.value) && !numbering.test(comment.value.trim());
      if (continues && last && !last.isTrailing && !isTrailing && this.isRightAbove(last, start)) {
        Object.assign(last, { text: `${last.text} ${text}`, end });
      } else {
        this.notes.push({ text, start, end, indent, isTrailing });
      }
    }
  }

  take(position: number): string | undefined {
    const found = this.notes.findIndex((note) => note.start > position);
    const next = found < 0 ? this.notes.length : found;
    const line = this.lineAt(position);
    // A comment that is indented further belongs to a block that has ended.
    const above = this.notes
      .slice(Math.max(0, next - maxSkipped), next)
      .findLast((note) => !note.isTrailing && note.indent <= line.indent);
    const after = this.notes[next];
    const beside = after && this.lineAt(after.start) === line ? after : undefined;
    const nearestFirst = above && this.isRightAbove(above, position) ? [above, beside] : [beside, above];
    return this.use(nearestFirst.find((note) => note && !note.isUsed));
  }

  /** The last comment, if it stands on its own line after `position` and titles nothing yet. */
  takeLast(position: number): string | undefined {
    const last = this.notes.at(-1);
    return last && last.start > position && !last.isTrailing && !last.isUsed ? this.use(last) : undefined;
  }

  private use(note: Note | undefined): string | undefined {
    if (!note) return undefined;
    note.isUsed = true;
    if (note.text.length <= maxTitleLength) return note.text;
    return `${note.text.slice(0, maxTitleLength - 1).replace(/[\ud800-\udbff]$/, '')}…`;
  }

  private lineAt(position: number): Line {
    return this.lines[position] as Line;
  }

  private isRightAbove(note: Note, position: number): boolean {
    return this.lineAt(position).number - this.lineAt(note.end).number <= 1;
  }
}
