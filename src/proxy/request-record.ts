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
