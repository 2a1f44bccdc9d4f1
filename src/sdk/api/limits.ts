/** Bounds on one run. They are counted from the journal, so a reload resets none. */
export interface Limits {
  /** Requests to the model, failed and repeated ones included. */
  modelCalls: number;
  /** Tool executions, repeated ones included. */
  toolCalls: number;
  /** Input plus output tokens. No model call starts once they are spent. */
  tokens: number;
  /** Places in one script that call a tool, `askModel` or `askUser`. */
  planSteps: number;
  /** Time for one tool call, unless the tool sets `timeoutMs`. */
  toolTimeoutMs: number;
  /** Working time. Waiting for a person, or with the page closed, does not count. */
  runTimeoutMs: number;
  /** Plans, and revisions of a plan that did not succeed. */
  rounds: number;
  /** Times the model may mend one invalid plan or one invalid step output. */
  repairs: number;
  /** Model replies that may ask for the same call with the same arguments. */
  identicalCalls: number;
  /** How deep child runs may nest. */
  depth: number;
  /** Tool calls at once. */
  concurrency: number;
}

export const defaultLimits: Limits = {
  modelCalls: 20,
  toolCalls: 1000,
  tokens: 200_000,
  planSteps: 20,
  toolTimeoutMs: 30_000,
  runTimeoutMs: 300_000,
  rounds: 3,
  repairs: 3,
  identicalCalls: 3,
  depth: 2,
  concurrency: 6,
};
