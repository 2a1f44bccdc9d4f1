import * as z from 'zod/mini';
import { isImageUrl } from '../api/attachments.js';
import type { Json, JsonObject } from '../base/json.js';

// Import only types from here: the schemas and zod are fetched once there is a stored record to read.

const text = z.string();
const number = z.number();
const maybeText = z.optional(text);
const anyJson = z.custom<Json>((value) => value !== undefined);
const maybeFlag = z.optional(z.boolean());
const maybeJson = z.optional(anyJson);
const fault = z.object({
  code: text,
  message: text,
  fields: z.optional(
    z.object({ reason: maybeText, title: maybeText, line: z.optional(number), origin: maybeText }),
  ),
});
const maybeFault = z.optional(fault);
const outcome = z.enum(['succeeded', 'failed', 'denied', 'skipped', 'unknown']);
const result = { status: outcome, result: maybeJson, error: maybeFault, warning: maybeFault };

/** The page that a run last saw, and the tools that could run on it. */
const page = z.object({ path: text, tools: z.array(text) });

// An imported record must not be able to make a page or a provider fetch an address.
const attachment = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('text'), name: text, text }),
  z.object({ kind: z.literal('image'), name: text, url: z.string().check(z.refine(isImageUrl)) }),
]);

const cautions = z.optional(z.array(text));
/** What a reply came to, beside its `tokens`: how many of them the provider read from its cache, and their price. */
const spending = {
  cachedInputTokens: z.optional(number),
  cost: z.optional(z.object({ amount: number, currency: text })),
};

const jsonSchema = z.optional(z.custom<JsonObject>((value) => typeof value === 'object'));

/** A model call with no tools, whose prompt is fixed when it is made. */
const task = z.object({
  role: z.enum(['executor', 'critic', 'verifier', 'summariser']),
  prompt: text,
  output: jsonSchema,
});

/** How a call takes its turn among the others of its reply or batch. */
const orderFields = {
  /** It may change something, so anything but success before it blocks it. */
  writes: z.boolean(),
  /** It waits for all before it, and all after it wait for it. */
  exclusive: z.boolean(),
};

const stepFields = {
  id: text,
  title: text,
  tool: maybeText,
  instruction: maybeText,
  args: maybeJson,
  ...orderFields,
  /** The messages of its warnings. */
  cautions,
};

/** A call site of a script, with all that a pass needs to know of its tool: a later page cannot change how it runs. */
const scriptStep = z.object({
  ...stepFields,
  batching: z.enum(['read', 'costly-read', 'write', 'closing-write', 'question']),
  line: number,
  /** Steps in the same outermost loop share the number. */
  loop: z.optional(number),
  /** It runs exactly once unless something before it fails. */
  isCertain: z.boolean(),
  removable: z.boolean(),
  /** The tool's only argument, which the script may pass without an object around it. */
  soleArgument: maybeText,
  /** The names that the tool's `outputSchema` declares. */
  fields: z.optional(z.array(text)),
});

/** A step of a format-1 plan. */
const jsonStep = z.object({
  ...stepFields,
  forEach: maybeJson,
  optional: maybeFlag,
  needs: z.array(text),
});

const newCall = z.object({
  id: text,
  /**
   * A `plan` or `task` is a container: only its leaf calls pass the gate. A `question`, a `read` and the
   * `control` of a sub-agent in the background are built in.
   */
  kind: z.enum(['tool', 'plan', 'task', 'question', 'read', 'control']),
  tool: text,
  title: text,
  args: anyJson,
  ...orderFields,
  /** What the provider sent, to be sent back as it was. It is never a key. */
  wire: z.optional(z.object({ id: text, extra: maybeJson })),
  task: z.optional(task),
  /** What a workflow's approval step asks. */
  summary: maybeText,
  /** Set for a call that cannot be run at all. */
  error: maybeFault,
  /** For a script's call: its step, and the call sites and loop indexes that led to it. */
  step: maybeText,
  path: maybeText,
  /** A read for a later item of a loop, which the script may never use. */
  isAhead: maybeFlag,
});

/** What the gate settled on: the final arguments, the idempotency key, and the origin of an imported tool. */
const binding = { call: text, args: anyJson, key: text, origin: maybeText };

function event<const Type extends string, Fields extends z.core.$ZodShape>(type: Type, fields: Fields) {
  return z.object({ type: z.literal(type), at: number, ...fields });
}

function runEvent<const Type extends string, Fields extends z.core.$ZodShape>(type: Type, fields: Fields) {
  return event(type, { run: text, ...fields });
}

export const eventSchema = z.discriminatedUnion('type', [
  event('format', { version: number }),
  event('renamed', { title: text }),
  /** An entry of a tool's `context.memory`. With no value, it is removed. */
  event('remembered', { tool: text, key: text, value: maybeJson, call: maybeText }),
  /** The records before it came from a file, so no approval in them counts for what is still to run. */
  event('imported', {}),
  /** Stands in for a record that could not be read. */
  event('damaged', {}),

  /** With `replaces`, that run and all after it leave the conversation. */
  runEvent('message', {
    text,
    driver: text,
    page,
    attachments: z.optional(z.array(attachment)),
    replaces: maybeText,
    /** What the replaced runs wrote is wanted again. */
    repeatsWrites: maybeFlag,
    /** What the page showed at Send. */
    context: maybeJson,
    /** The run is this one call, asked for by another agent. It has no text, and no model answers it. */
    externalCall: z.optional(newCall),
  }),
  /** A message's `context`, where the page took time to give it. */
  runEvent('context-read', { context: anyJson }),
  runEvent('rated', { rating: z.optional(z.enum(['up', 'down'])) }),
  runEvent('run-started', {}),
  /** `forced`: there is no proof that the last driver is gone, so its calls may still be running. */
  runEvent('run-claimed', { driver: text, forced: z.boolean() }),
  runEvent('run-paused', { id: text, reason: z.enum(['old', 'imported', 'orphaned']), forced: z.boolean() }),
  runEvent('run-retried', {}),
  /** It waits only for an outside approver, and lets later runs go first until that answers. */
  runEvent('run-parked', {}),
  /** It waits for the visitor, and lets a run that an approver has answered go first. */
  runEvent('run-yielded', {}),
  /** A run that ended at a limit gets a fresh allowance. The model reads `note`. */
  runEvent('run-continued', { note: text }),
  /** With `driver`, it holds only if that tab still drives. Without, it is a person's wish. */
  runEvent('run-ended', {
    status: z.enum(['completed', 'limited', 'stopped', 'failed']),
    reason: maybeText,
    text: maybeText,
    /** At a limit: the part of `text` that a model wrote. */
    modelText: maybeText,
    error: maybeFault,
    driver: maybeText,
    unverifiedFigures: z.optional(z.array(z.object({ text, start: number, end: number }))),
  }),

  /** `tokens` is an estimate of the input, which stands if no reply comes. */
  runEvent('model-started', {
    thread: text,
    tokens: number,
    page,
    shortenedFiles: z.optional(z.array(text)),
    /** The status note that ended the request. Later requests repeat it, so that each extends the last. */
    note: z.optional(z.object({ page: maybeText, text })),
  }),
  runEvent('model-replied', {
    thread: text,
    tokens: number,
    text,
    reasoning: maybeText,
    ...spending,
    calls: z.array(newCall),
    /** The name that was asked for, and the provider's name for the model that answered. */
    alias: maybeText,
    model: maybeText,
    /** The part of `tokens` that was written, if the provider said. */
    outputTokens: z.optional(number),
    /** The provider's finish reason, or `unknown` for a stream that ended without one. */
    finish: maybeText,
    /** For that alias alone: the field that `reasoning` came in, `reasoning_details` and `extra_content`. */
    wire: z.optional(
      z.object({
        field: z.optional(z.enum(['reasoning', 'reasoning_content'])),
        details: z.optional(z.array(anyJson)),
        extra: maybeJson,
      }),
    ),
  }),
  runEvent('model-failed', {
    thread: text,
    error: fault,
    text: maybeText,
    retry: z.optional(z.union([number, z.literal('online')])),
    /** What a reply that was whole but of no use came to. */
    tokens: z.optional(number),
    ...spending,
    /** The thread's smaller budget from here on, after a prompt that was too long for the model. */
    historyTokens: z.optional(number),
  }),
  runEvent('reply-rejected', { thread: text, problem: text }),

  /** For metrics. `mended` says that code put something right. */
  runEvent('plan-checked', {
    call: text,
    findings: z.array(
      z.object({ code: text, severity: z.enum(['error', 'warning']), message: text, step: maybeText }),
    ),
    mended: z.boolean(),
    steps: number,
    durationMs: number,
  }),
  runEvent('script-accepted', {
    call: text,
    goal: text,
    /** `partTokens` is how much of its data one `askModel` request carries. */
    script: z.object({ source: text, timeZone: text, locale: text, partTokens: number }),
    steps: z.array(scriptStep),
  }),
  /**
   * What a script needs next. The batch is the calls that the last one left open and then `calls`, unless `order`
   * lists it. Open calls that `order` leaves out are held, with their approvals, in case the script reaches them.
   */
  runEvent('batch-added', {
    call: text,
    calls: z.array(newCall),
    order: z.optional(z.array(text)),
    /** A read in the same loop as its writes ended it, so each round of that loop will be a batch. */
    readsInLoop: maybeFlag,
  }),
  /** The batch has passed its checks, and has the approvals that it needs. */
  runEvent('batch-screened', { call: text }),
  /** The next batch does not fit what is left of a limit, so the run is to end there. */
  runEvent('batch-refused', { call: text, limit: z.enum(['toolCalls', 'modelCalls']) }),
  /** Repairs have failed, and the model is to plan afresh. */
  runEvent('plan-discarded', { thread: text }),

  // Format 1 stored a plan as JSON steps. Only `step-ended` is still written, to close such a plan.
  runEvent('plan-accepted', { call: text, goal: text, steps: z.array(jsonStep) }),
  runEvent('step-prepared', { call: text, step: text, calls: z.array(newCall) }),
  runEvent('step-screened', { call: text, step: text }),
  runEvent('step-started', { call: text, step: text, calls: z.array(newCall) }),
  runEvent('step-ended', { call: text, step: text, status: outcome, error: maybeFault }),

  runEvent('task-started', { call: text }),
  /** The call has passed the gate, and is a container from here on. */
  runEvent('workflow-started', { call: text, args: anyJson, cautions }),
  /** The same for a sub-agent, whose thread has the call's id. `own` names its private tools. */
  runEvent('sub-agent-started', {
    call: text,
    args: anyJson,
    cautions,
    title: text,
    own: z.array(text),
    output: jsonSchema,
    timeoutMs: z.optional(number),
    maxReplies: z.optional(number),
    background: maybeFlag,
  }),
  /** A thread hears how its background calls came out: as the result of `by`, or else after an early answer. */
  runEvent('background-reported', { thread: text, calls: z.array(text), by: maybeText }),
  /** A workflow's next step or, with no `parent`, a side task such as the critic's. */
  runEvent('call-added', { parent: maybeText, added: newCall }),

  /** `title` is the owner's name for the tool. A step's title is the model's, and could mislead. */
  runEvent('question-asked', {
    ...binding,
    id: text,
    title: text,
    kind: z.enum(['approval', 'outside-approval', 'unknown-outcome', 'question', 'plan-review']),
    summary: maybeText,
    /** Every call of a batch. One with no `title` has the question's own title and origin. */
    items: z.optional(
      z.array(z.object({ call: text, args: anyJson, summary: text, title: maybeText, origin: maybeText })),
    ),
    cautions,
    mayRemember: maybeFlag,
    expiresAt: z.optional(number),
  }),
  /** The request has reached the approver. After its question has closed, this says only that it may have. */
  runEvent('approval-sent', { id: text }),
  /** An approver or a tool has acknowledged a cancel. `version` is that of `RemoteWork`. */
  runEvent('cancel-sent', { id: text, version: number, isNotDone: maybeFlag }),
  /** The owner's words for writes that may never be asked about or started, for the receipt. */
  runEvent('calls-described', { items: z.array(z.object({ call: text, title: text, summary: maybeText })) }),
  runEvent('answered', {
    id: text,
    choice: z.enum([
      'approve',
      'approve-always',
      'deny',
      'withdraw',
      'expire',
      // The approver could not take the request, so nobody decided.
      'fail',
      'change',
      'answer',
      'happened',
      'run-again',
      'skip',
    ]),
    /** For `answer`, the answer. */
    reason: maybeText,
    remove: z.optional(z.array(text)),
  }),
  runEvent('call-started', {
    ...binding,
    attempt: number,
    effect: z.enum(['read', 'idempotent', 'write']),
    /** For a write: its tool's title, and what `describe` said just before. */
    title: maybeText,
    summary: maybeText,
    /** Its tool has `cancel`. */
    isCancellable: maybeFlag,
    cautions,
  }),
  runEvent('call-progressed', { call: text, text }),
  /** The attempt ended by asking the visitor. Their answer starts the next, under the same key. */
  runEvent('call-paused', {
    call: text,
    attempt: number,
    title: text,
    question: text,
    choices: z.array(text),
  }),
  /** What came of one attempt. Any tab that made the attempt appends it, however late. */
  runEvent('call-ended', {
    call: text,
    attempt: number,
    ...result,
    retryAt: z.optional(number),
    navigate: maybeText,
    sources: z.optional(z.array(z.object({ title: text, url: maybeText, excerpt: maybeText }))),
  }),
  /** A call settled with no attempt: refused, blocked, reconciled, or a container that is over. */
  runEvent('call-closed', {
    call: text,
    ...result,
    args: maybeJson,
    key: maybeText,
    /** No earlier attempt at it had any effect. */
    isNotDone: maybeFlag,
  }),

  runEvent('navigation-started', {}),
  runEvent('navigation-ended', {}),
  runEvent('navigation-failed', { error: fault }),
]);

export type SessionEvent = z.infer<typeof eventSchema>;
export type RunEvent = Extract<SessionEvent, { run: string }>;
export type EventOf<Type extends SessionEvent['type']> = Extract<SessionEvent, { type: Type }>;
export type NewCall = z.infer<typeof newCall>;
export type ScriptStep = z.infer<typeof scriptStep>;
export type JsonStep = z.infer<typeof jsonStep>;
export type Task = z.infer<typeof task>;
export type StatusNote = NonNullable<EventOf<'model-started'>['note']>;
export type PageRecord = z.infer<typeof page>;

type Without<Event, Keys extends string> = Event extends unknown ? Omit<Event, Keys> : never;
/** An event before the log gives it its time. */
export type Draft = Without<SessionEvent, 'at'>;
/** The same, where the run goes without saying. */
export type RunDraft = Without<RunEvent, 'at' | 'run'>;
export type CallResult = Pick<EventOf<'call-ended'>, keyof typeof result>;
export type Ending = Pick<
  EventOf<'run-ended'>,
  'status' | 'reason' | 'text' | 'modelText' | 'error' | 'unverifiedFigures'
>;
