import { randomBytes } from 'node:crypto';

export interface Delta {
  content?: string;
  tool_calls?: {
    index: number;
    id?: string;
    type?: 'function';
    function: { name?: string; arguments: string };
  }[];
}

/**
 * Turns the model's text into Chat Completions deltas as it arrives.
 * It relies on the grammar: `<t` occurs only where the calls begin, and each is `{"name": "…", "arguments": {…}}`.
 */
export class ReplyReader {
  calls = 0;
  private inCalls = false;
  private held = '';
  private head = '';
  private depth = 0;
  private inString = false;
  private escaped = false;

  read(text: string): Delta[] {
    if (this.inCalls) return this.readCalls(text);
    const unsent = this.held + text;
    const end = unsent.search(/<t|<$|$/);
    const content = unsent.slice(0, end);
    this.held = unsent.slice(end);
    this.inCalls = this.held.length > 1;
    return [...(content ? [{ content }] : []), ...(this.inCalls ? this.readCalls(this.held) : [])];
  }

  private readCalls(text: string): Delta[] {
    const pieces: NonNullable<Delta['tool_calls']> = [];
    for (const character of text) {
      if (this.depth === 0) {
        this.head += character;
        const name = this.head.match(/\{"name": "([^"]+)", "arguments": \{$/)?.[1];
        if (name === undefined) continue;
        this.head = '';
        const id = `call${randomBytes(4).toString('hex').slice(0, 5)}`;
        pieces.push({ index: this.calls++, id, type: 'function', function: { name, arguments: '' } });
      }
      this.track(character);
      const latest = pieces.at(-1);
      if (latest) latest.function.arguments += character;
      else pieces.push({ index: this.calls - 1, function: { arguments: character } });
    }
    return pieces.map((piece) => ({ tool_calls: [piece] }));
  }

  private track(character: string): void {
    if (this.escaped) this.escaped = false;
    else if (character === '\\') this.escaped = true;
    else if (character === '"') this.inString = !this.inString;
    else if (!this.inString && character === '{') this.depth++;
    else if (!this.inString && character === '}') this.depth--;
  }
}
