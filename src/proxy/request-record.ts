/** What is known of one request once it is over. It holds no message and no credential. */
export interface RequestRecord {
  /** Also sent as the reply's `X-Request-Id`. */
  id: string;
  /** Absent for any other path. Of `identity`, only refusals are reported. */
  route?: 'chat' | 'embeddings' | 'identity';
  /** That of the fault, even where a stream had begun with 200. 499 if the caller left first. */
  status: number;
  /** The error's code, or `abandoned` if the caller left first. */
  code?: string;
  /** Why it was refused or failed, where that is for the owner to know. */
  cause?: string;
  user?: string;
  tenant?: string;
  /** The client's address, or its /64 for IPv6. */
  address?: string;
  alias?: string;
  /** The provider's name for the model that answered. */
  model?: string;
  durationMs: number;
  /** From the request's arrival to the first of the provider's output. */
  firstOutputMs?: number;
  /** As the provider reported them. Output includes reasoning. */
  inputTokens?: number;
  outputTokens?: number;
  /** The parts of `inputTokens` that were read from the provider's prompt cache, and written to it. */
  cachedInputTokens?: number;
  cacheWriteTokens?: number;
  /** What the budgets were charged: the reported tokens, or else the most that the call can have cost. */
  chargedTokens?: number;
  /** From the reported tokens and the model's `price`. */
  cost?: number;
  /** Set if Redis was down, and this replica's own counters were used. */
  countedLocally?: boolean;
}
