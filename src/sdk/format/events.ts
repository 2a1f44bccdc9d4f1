import { isImageUrl } from '../api/attachments.js';
import type { Json, JsonObject } from '../base/json.js';
import { flag, listOf, number, object, oneOf, optional, type TypeOf, tagged, text, where } from './shapes.js';

/** The stored format. Changing the meaning or shape of an event below needs a new version and an upgrade. */
export const formatVersion = 2;

const maybeText = optional(text);
const maybeTexts = optional(listOf(text));
const maybeNumber = optional(number);
const anyJson = where<Json>((value) => value !== undefined);
const maybeFlag = optional(flag);
const maybeJson = optional(anyJson);
const fault = object({
  code: text,
  message: text,
  fields: optional(object({ reason: maybeText, title: maybeText, line: maybeNumber, origin: maybeText })),
});
const maybeFault = optional(fault);
const outcome = oneOf('succeeded', 'failed', 'denied', 'skipped', 'unknown');
const result = {
  status: outcome,
  /** All that a model or a script may read. For a tool with `toModel`, `wholeResult` is what the tool returned. */
  result: maybeJson,
  wholeResult: maybeJson,
  error: maybeFault,
  warning: maybeFault,
};

/** The page that a run last saw, and the tools that could run on it: of very many, only the last to be registered. */
const page = object({ path: text, tools: listOf(text) });

// An imported record must not be able to make a page or a provider fetch an address.
const url = where<string>((value) => typeof value === 'string' && isImageUrl(value));
const attachment = tagged('kind', { name: text }, { text: { text }, image: { url } });

const cautions = maybeTexts;
/** How many of a reply's `tokens` the provider read from its cache, and what the reply cost. */
const spending = {
  cachedInputTokens: maybeNumber,
  cost: optional(object({ amount: number, currency: text })),
};

const jsonSchema = optional(where<JsonObject>((value) => typeof value === 'object'));

/** A model call with no tools, whose prompt is fixed when it is made. */
const task = object({
  role: oneOf('executor', 'critic', 'verifier', 'summariser'),
  prompt: text,
  output: jsonSchema,
});

/** How a call is ordered among the others of its reply or batch. */
const orderFields = {
  /** The call may change something, so it is blocked if an earlier one did not succeed. */
  writes: flag,
  /** The call waits for all before it, and all after it wait for it. */
  exclusive: flag,
};

const stepFields = {
  id: text,
  title: text,
  tool: maybeText,
  instruction: maybeText,
  args: maybeJson,
  ...orderFields,
  /** The messages of the warnings that checks gave for the step. */
  cautions,
};

/** A call site of a script, with what the interpreter must know of its tool, so that no later page changes how it runs. */
const scriptStep = object({
  ...stepFields,
  batching: oneOf('read', 'costly-read', 'write', 'closing-write', 'question'),
  line: number,
  /** Steps in the same outermost loop share the number. */
  loop: maybeNumber,
  /** It runs exactly once unless something before it fails. */
  isCertain: flag,
  removable: flag,
  /** The tool's only argument, which the script may pass without an object around it. */
  soleArgument: maybeText,
  /** The names that the tool's `outputSchema` declares. */
  fields: maybeTexts,
});

/** A step of a format-1 plan. */
const jsonStep = object({
  ...stepFields,
  forEach: maybeJson,
  optional: maybeFlag,
  needs: listOf(text),
});

const newCall = object({
  id: text,
  /** A key of the table of call kinds in features/index.ts, which `readRecords` checks. */
  kind: text,
  tool: text,
  title: text,
  args: anyJson,
  ...orderFields,
  /** The provider's own id and extras, to be sent back as they came. The id is never an idempotency key. */
  wire: optional(object({ id: text, extra: maybeJson })),
  task: optional(task),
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

/** What a tool's `describe` gave as the values before and after. */
const changes = optional(listOf(object({ field: text, from: maybeJson, to: maybeJson })));

/** The events of a whole session, by `type`. */
const sessionEvents = {
  format: { version: number },
  renamed: { title: text },
  /** The visitor asked the site to look at the conversation. */
  reported: { comment: maybeText },
  /** An entry of a tool's `context.memory`. With no value, it is removed. */
  remembered: { tool: text, key: text, value: maybeJson, call: maybeText },
  /** The records before it came from a file, so no approval in them counts for what is still to run. */
  imported: {},
  /** Stands in for a record that could not be read. */
  damaged: {},
};

/** The events of one run, by `type`. */
const runEvents = {
  /** With `replaces`, that run and all after it leave the conversation. */
  message: {
    text,
    driver: text,
    page,
    attachments: optional(listOf(attachment)),
    replaces: maybeText,
    /** What the replaced runs wrote is wanted again. */
    repeatsWrites: maybeFlag,
    /** It was sent while a card waited for the visitor's approval, so it does not wait for that card's run. */
    goesFirst: maybeFlag,
    /** The run reverses these calls of an earlier run, in this order. It has no text, and no model answers it. */
    undo: optional(object({ run: text, calls: listOf(text) })),
    /** What the page showed at Send. */
    context: maybeJson,
    /** The run is this one call, asked for by another agent. It has no text, and no model answers it. */
    externalCall: optional(newCall),
    /** The call is the plan of a saved task, whose name is `text`. `files` are its script's names for the attachments. */
    savedTask: optional(
      object({
        id: maybeText,
        inputs: listOf(object({ name: text, label: text, value: anyJson })),
        files: listOf(text),
      }),
    ),
  },
  /** A message's `context`, where the page took time to give it. */
  'context-read': { context: anyJson },
  /** It replaces the run's earlier rating and comment. */
  rated: { rating: optional(oneOf('up', 'down')), comment: maybeText },
  'run-started': {},
  /** A tab takes the run over. `forced`: there is no proof that the last driver is gone, so its calls may still be running. */
  'run-claimed': { driver: text, forced: flag },
  'run-paused': { id: text, reason: oneOf('old', 'imported', 'orphaned'), forced: flag },
  'run-retried': {},
  /** The session server was out of reach, so the time since the last event is not working time. */
  'run-reconnected': {},
  /** The run waits only for an outside approver, and lets later runs go first until the answer comes. */
  'run-parked': {},
  /** The run waits for the visitor, and lets another go first: one that has had its answer, or one that `goesFirst`. */
  'run-yielded': {},
  /** A run that ended at a limit gets a fresh allowance. The model reads `note`. */
  'run-continued': { note: text },
  /** With `driver`, it counts only if that tab still drives the run. Without, a person asked for it. */
  'run-ended': {
    status: oneOf('completed', 'limited', 'stopped', 'failed'),
    reason: maybeText,
    text: maybeText,
    /** At a limit: the part of `text` that a model wrote. */
    modelText: maybeText,
    error: maybeFault,
    driver: maybeText,
    unverifiedFigures: optional(listOf(object({ text, start: number, end: number }))),
  },

  /** `tokens` is an estimate of the input, which stands if no reply comes. */
  'model-started': {
    thread: text,
    tokens: number,
    page,
    shortenedFiles: maybeTexts,
    /** Where the thread has too many tools for one request: those that it carries, the most wanted first. */
    offered: maybeTexts,
    /** The status note that ended the request. Later requests repeat it, so that each extends the last. */
    note: optional(object({ page: maybeText, text })),
  },
  'model-replied': {
    thread: text,
    tokens: number,
    text,
    reasoning: maybeText,
    ...spending,
    calls: listOf(newCall),
    /** The name that was asked for, and the provider's name for the model that answered. */
    alias: maybeText,
    model: maybeText,
    /** The part of `tokens` that was written, if the provider said. */
    outputTokens: maybeNumber,
    /** The provider's finish reason, or `unknown` for a stream that ended without one. */
    finish: maybeText,
    /** For that alias alone: the field that `reasoning` came in, `reasoning_details` and `extra_content`. */
    wire: optional(
      object({
        field: optional(oneOf('reasoning', 'reasoning_content')),
        details: optional(listOf(anyJson)),
        extra: maybeJson,
      }),
    ),
  },
  'model-failed': {
    thread: text,
    error: fault,
    text: maybeText,
    retry: optional(where<number | 'online'>((value) => value === 'online' || Number.isFinite(value))),
    /** The usage of a reply that was complete but unusable. */
    tokens: maybeNumber,
    ...spending,
    /** The thread's smaller budget from here on, after a prompt that was too long for the model. */
    historyTokens: maybeNumber,
  },
  'reply-rejected': { thread: text, problem: text },

  /** For metrics. `mended` says that code repaired the plan. */
  'plan-checked': {
    call: text,
    findings: listOf(
      object({ code: text, severity: oneOf('error', 'warning'), message: text, step: maybeText }),
    ),
    mended: flag,
    steps: number,
    durationMs: number,
  },
  'script-accepted': {
    call: text,
    goal: text,
    /** `partTokens` is how much of its data one `askModel` request carries. */
    script: object({ source: text, timeZone: text, locale: text, partTokens: number }),
    steps: listOf(scriptStep),
  },
  /**
   * What a script needs next. The batch is the calls that the last one left open and then `calls`, unless `order`
   * lists it. Open calls that `order` leaves out are held, with their approvals, in case the script reaches them.
   */
  'batch-added': {
    call: text,
    calls: listOf(newCall),
    order: maybeTexts,
    /** A read in the same loop as its writes ended it, so each round of that loop will be a batch. */
    readsInLoop: maybeFlag,
  },
  /** The batch has passed its checks, and has the approvals that it needs. */
  'batch-screened': { call: text },
  /** The next batch does not fit what is left of a limit, so the run is to end there. */
  'batch-refused': { call: text, limit: oneOf('toolCalls', 'modelCalls') },
  /** Repairs have failed, and the model is to plan afresh. */
  'plan-discarded': { thread: text },

  // Format 1 stored a plan as JSON steps. Only `step-ended` is still written, to close such a plan.
  'plan-accepted': { call: text, goal: text, steps: listOf(jsonStep) },
  'step-prepared': { call: text, step: text, calls: listOf(newCall) },
  'step-screened': { call: text, step: text },
  'step-started': { call: text, step: text, calls: listOf(newCall) },
  'step-ended': { call: text, step: text, status: outcome, error: maybeFault },

  'task-started': { call: text },
  /** The call has passed the gate, and is a container from here on. */
  'workflow-started': { call: text, args: anyJson, cautions },
  /** The same for a sub-agent, whose thread has the call's id. `own` names its private tools. */
  'sub-agent-started': {
    call: text,
    args: anyJson,
    cautions,
    title: text,
    own: listOf(text),
    output: jsonSchema,
    timeoutMs: maybeNumber,
    maxReplies: maybeNumber,
    background: maybeFlag,
  },
  /** A thread is told the outcomes of its background calls: as the result of the call `by`, or after an early answer. */
  'background-reported': { thread: text, calls: listOf(text), by: maybeText },
  /** A workflow's next step or, with no `parent`, a side task such as the critic's. */
  'call-added': { parent: maybeText, added: newCall },

  /** `title` is the owner's name for the tool. A step's title is the model's, and could mislead. */
  'question-asked': {
    ...binding,
    id: text,
    title: text,
    kind: oneOf('approval', 'outside-approval', 'unknown-outcome', 'question', 'plan-review'),
    summary: maybeText,
    changes,
    /** Every call of a batch. One with no `title` has the question's own title and origin. */
    items: optional(
      listOf(
        object({
          call: text,
          args: anyJson,
          summary: text,
          changes,
          cautions: optional(listOf(text)),
          title: maybeText,
          origin: maybeText,
        }),
      ),
    ),
    /** Those of its tools that have `undo`, or else `editable` arguments, whose schemas are here by name. */
    tools: optional(
      listOf(object({ tool: text, editable: jsonSchema, canUndo: maybeFlag, actsOnPage: maybeFlag })),
    ),
    cautions,
    mayRemember: maybeFlag,
    expiresAt: maybeNumber,
  },
  /** The request has reached the approver. After its question has closed, this says only that it may have. */
  'approval-sent': { id: text },
  /** An approver or a tool has acknowledged a cancel. `version` is that of `RemoteWork`. */
  'cancel-sent': { id: text, version: number, isNotDone: maybeFlag },
  /** The site owner's descriptions of writes that may never be asked about or started, for the receipt. */
  'calls-described': { items: listOf(object({ call: text, title: text, summary: maybeText })) },
  answered: {
    id: text,
    choice: oneOf(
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
    ),
    /** For `answer`, the answer. */
    reason: maybeText,
    /** The steps of a plan review, or the calls of an approval, that the visitor left out. */
    remove: maybeTexts,
    /** The calls that the visitor corrected, each with all its arguments. `asksAgain`: a rule has a new caution for it. */
    corrections: optional(listOf(object({ call: text, args: anyJson, summary: text, asksAgain: maybeFlag }))),
  },
  'call-started': {
    ...binding,
    attempt: number,
    effect: oneOf('read', 'idempotent', 'write'),
    /** For a write: its tool's title, and what `describe` said just before. */
    title: maybeText,
    summary: maybeText,
    /** What the receipt says in place of `summary`, if the call succeeds. */
    done: maybeText,
    actsOnPage: maybeFlag,
    /** Its tool has `cancel`. */
    isCancellable: maybeFlag,
    /** Its tool has `undo`. */
    canUndo: maybeFlag,
    cautions,
  },
  'call-progressed': { call: text, text },
  /** The attempt ended by asking the visitor. Their answer starts the next, under the same key. */
  'call-paused': {
    call: text,
    attempt: number,
    title: text,
    question: text,
    choices: listOf(text),
  },
  /** The outcome of one attempt. The tab that made the attempt appends it, however late and whoever drives by then. */
  'call-ended': {
    call: text,
    attempt: number,
    ...result,
    retryAt: maybeNumber,
    navigate: maybeText,
    sources: optional(listOf(object({ title: text, url: maybeText, excerpt: maybeText }))),
  },
  /** A call settled with no attempt: refused, blocked, reconciled, or a container that is over. */
  'call-closed': {
    call: text,
    ...result,
    args: maybeJson,
    key: maybeText,
    /** No earlier attempt at it had any effect. */
    isNotDone: maybeFlag,
  },

  'navigation-started': {},
  'navigation-ended': {},
  'navigation-failed': { error: fault },
};

export const runEvent = tagged('type', { at: number, run: text }, runEvents);
export const sessionEvent = tagged('type', { at: number }, sessionEvents);

export type RunEvent = TypeOf<typeof runEvent>;
export type SessionEvent = RunEvent | TypeOf<typeof sessionEvent>;
export type EventOf<Type extends SessionEvent['type']> = Extract<SessionEvent, { type: Type }>;
export type NewCall = TypeOf<typeof newCall>;
export type ScriptStep = TypeOf<typeof scriptStep>;
export type JsonStep = TypeOf<typeof jsonStep>;
export type Task = TypeOf<typeof task>;
export type StatusNote = NonNullable<EventOf<'model-started'>['note']>;
export type PageRecord = TypeOf<typeof page>;

type Without<Event, Keys extends string> = Event extends unknown ? Omit<Event, Keys> : never;
/** An event before the log gives it its time. */
export type Draft = Without<SessionEvent, 'at'>;
/** A draft that also leaves out its run, which the caller adds. */
export type RunDraft = Without<RunEvent, 'at' | 'run'>;
export type CallResult = Pick<EventOf<'call-ended'>, keyof typeof result>;
export type Ending = Pick<
  EventOf<'run-ended'>,
  'status' | 'reason' | 'text' | 'modelText' | 'error' | 'unverifiedFigures'
>;
