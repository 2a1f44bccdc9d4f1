import { isFields } from './guards/pinned-request.js';

/** `^` and `.` would also break at U+2028, which a model can be made to write in the middle of a line. */
const dataLine = /(?<![^\r\n])data: ?([^\r\n]*)(?:\r\n|\r|\n){0,2}/g;

/** Reads, from a reply on its way to the browser, what it has cost and whether it is over. */
export class Meter {
  usage?: { input: number; output: number };
  /** The size of all that the model has written, which bounds its tokens where no usage is reported. */
  writtenBytes = 0;
  /** `[DONE]` has come. */
  isDone = false;

  /** @param showsUsage Whether the caller asked for the usage event. Other clients trip over its empty `choices`. */
  constructor(private readonly showsUsage: boolean) {}

  /** Reads whole events, and gives back those to pass on. */
  readEvents(events: string): string {
    return events.replace(dataLine, (event, data: string) => {
      this.isDone ||= data.startsWith('[DONE]');
      const isOnlyUsage = !this.isDone && this.readDocument(data);
      return isOnlyUsage && !this.showsUsage ? '' : event;
    });
  }

  /** Reads one chunk or a whole reply. Says whether it holds nothing but usage. */
  readDocument(text: string): boolean {
    let document: unknown;
    try {
      document = JSON.parse(text);
    } catch {
      this.writtenBytes += Buffer.byteLength(text);
    }
    const { choices, usage } = Object(document);
    const listed = Array.isArray(choices) ? choices : [];
    for (const choice of listed) this.writtenBytes += textBytes(choice?.delta ?? choice?.message);

    if (!isFields(usage)) return false;
    const count = (value: unknown) => (Number.isSafeInteger(value) ? Math.max(0, Number(value)) : 0);
    const input = count(usage.prompt_tokens);
    // Some providers count reasoning in the total only, and some report zeros in place of nothing.
    const output = Math.max(count(usage.completion_tokens), count(usage.total_tokens) - input);
    if (input + output > 0) this.usage = { input, output };
    return !listed.length;
  }
}

function textBytes(value: unknown): number {
  if (typeof value === 'string') return Buffer.byteLength(value);
  return Object.values(Object(value)).reduce((sum: number, inner) => sum + textBytes(inner), 0);
}
