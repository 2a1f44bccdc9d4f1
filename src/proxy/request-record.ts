import { isObject, parseJson } from '../sdk/base/json.js';
import { costOf, type Price, type TokenUsage, usageIn } from '../shared/usage.js';

/** What is known of one request once it is over. It holds no message and no credential. */
export interface RequestRecord {
  /** The reply's `X-Request-Id`. */
  id: string;
  /**
   * `chat`, `embeddings` or `identity`.
   *
   * Absent for any other path. Of `identity`, only refusals are reported.
   */
  route?: 'chat' | 'embeddings' | 'identity';
  /** The outcome, even of a stream that began with 200. */
  status: number;
  /** The error's code. If the caller left, `abandoned` (499). */
  code?: string;
  /** Why it failed, and what to change. */
  cause?: string;
  /** From `auth`. */
  user?: string;
  /** From `auth`. */
  tenant?: string;
  /**
   * The trace's `gen_ai.conversation.id`, as the caller says.
   *
   * This and `runId` are 1 to 64 ASCII letters and digits, or absent.
   */
  sessionId?: string;
  /** The trace's `agent_chat.run.id`, likewise. */
  runId?: string;
  /** The visitor's address, or its /64 for IPv6. */
  address?: string;
  /** The model asked for. */
  alias?: string;
  /** The model that answered. */
  model?: string;
  /** From arrival to end. */
  durationMs: number;
  /** From arrival to first output. */
  firstOutputMs?: number;
  /** As the provider reported. */
  inputTokens?: number;
  /** Includes reasoning. */
  outputTokens?: number;
  /** Input read from the prompt cache. */
  cachedInputTokens?: number;
  /** Input written to it. */
  cacheWriteTokens?: number;
  /** What the budgets were charged. */
  chargedTokens?: number;
  /** At the model's `price`. */
  cost?: number;
  /** Set if Redis was down. */
  countedLocally?: boolean;
}

/** `^` and `.` would also break at U+2028, which a model can be made to write in the middle of a line. */
const dataLine = /(?<![^\r\n])data: ?([^\r\n]*)(?:\r\n|\r|\n){0,2}/g;

/** Reads, from a reply on its way to the browser, what it has cost and whether it is over. */
export class Meter {
  usage?: TokenUsage;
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
    const document = parseJson(text);
    if (document === undefined) this.writtenBytes += Buffer.byteLength(text);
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
