import { isObject } from '../sdk/base/json.js';
import { costOf, type Price, type TokenUsage, usageIn } from '../shared/usage.js';

/** `^` and `.` would also break at U+2028, which a model can be made to write in the middle of a line. */
const dataLine = /(?<![^\r\n])data: ?([^\r\n]*)(?:\r\n|\r|\n){0,2}/g;

/** Reads, from a reply on its way to the browser, what it has cost and whether it is over. */
export class Meter {
  usage?: TokenUsage | undefined;
  /** The size of all that the model has written, which bounds its tokens where no usage is reported. */
  writtenBytes = 0;
  /** `[DONE]` has come. */
  isDone = false;
  /** A finish reason has come. */
  isFinished = false;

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
    for (const choice of listed) {
      this.writtenBytes += textBytes(choice?.delta ?? choice?.message);
      this.isFinished ||= Boolean(choice?.finish_reason);
    }
    this.usage = usageIn(document) ?? this.usage;
    return isObject(usage) && !listed.length;
  }
}

/** The fields of a request's record that follow from its usage. */
export function usageRecord(usage: TokenUsage, price?: Price) {
  const { input, output, cachedInput, cacheWrite } = usage;
  return {
    inputTokens: input,
    outputTokens: output,
    ...(cachedInput > 0 && { cachedInputTokens: cachedInput }),
    ...(cacheWrite > 0 && { cacheWriteTokens: cacheWrite }),
    ...(price && { cost: costOf(usage, price) }),
  };
}

function textBytes(value: unknown): number {
  if (typeof value === 'string') return Buffer.byteLength(value);
  return Object.values(Object(value)).reduce((sum: number, inner) => sum + textBytes(inner), 0);
}
