import { isObject, type Json, type JsonObject } from '../../../sdk/base/json.js';
import { type AcceptedCall, isAccepted, stepResult, stepsOf } from '../../../sdk/features/plans/steps.js';
import type { EventOf, NewCall, RunEvent } from '../../../sdk/format/events.js';
import type { Call, Question } from '../../../sdk/kernel/fold/call.js';
import type { Run, Thread } from '../../../sdk/kernel/fold/conversation.js';
import { callsOf, fixedTaskOf, isUnfinished, unknownOutcomeOf } from '../../../sdk/kernel/fold/queries.js';
import { newSpan, nothingSpent, type Span, type SpanUsage } from './span.js';

const attemptsWithInput = 3;
const mostStepOutcomes = 500;

type WaitFields = Pick<Span, 'name' | 'title' | 'input'>;

/**
 * Records each attempt and each wait for a person in one run, which the folded state does not keep. It watches the fold and
 * decides nothing itself, so an event that the engine ignores leaves no span.
 */
export class Attempts {
  /** By thread. */
  readonly models = new Map<string, Span[]>();
  /** By call, its attempts and waits in the journal's order. A wait to be resumed is under the run's id. */
  readonly calls = new Map<string, Span[]>();
  /** When each call was asked for, and by which model call if by one. */
  readonly origins = new Map<string, { at: number; model?: string }>();

  /** When the run last ended. A rating, a late outcome or a cancel may be recorded long after. */
  endedAt?: number;
  /** The page that the message was sent from. The fold keeps only the latest. */
  path?: string;

  /** Each unfinished span, with the test of whether the fold still has it under way. */
  readonly #open = new Map<Span, (run: Run) => boolean>();
  readonly #questions = new Map<string, Span>();
  #lastAt = 0;

  observe(run: Run, event: RunEvent): void {
    if (event.type === 'message') this.path ??= event.page.path;
    if (event.type === 'call-ended') this.#endTool(run, event);
    else if (isUnfinished(run)) this.#record(run, event);
    this.sweep(run, event);
    this.#lastAt = event.at;
    this.endedAt = isUnfinished(run) ? undefined : (this.endedAt ?? event.at);
  }

  /** Ends each open span whose work is no longer under way in the run's state. */
  sweep(run: Run, event?: RunEvent): void {
    const isHandover = !event || event.type === 'run-claimed' || event.type === 'run-paused';
    for (const [span, isUnderWay] of this.#open) {
      // A failed run keeps its questions, in case it is retried.
      if (isUnderWay(run) && (isUnfinished(run) || (event && span.kind === 'wait'))) continue;
      const at = event?.at ?? this.#lastAt;
      if (span.kind === 'wait') {
        this.#end(span, at, { status: event?.type === 'run-claimed' ? 'succeeded' : 'stopped' });
      } else if (unknownOutcomeOf(run.calls.get(span.callId))) {
        const note = 'No outcome was recorded for this write, so it may have happened.';
        this.#end(span, isHandover ? this.#lastAt : at, { status: 'unknown', note });
      } else if (isHandover) {
        const note = 'Its page went away. It is shown up to the last record before that.';
        this.#end(span, this.#lastAt, { status: 'interrupted', note });
      } else this.#end(span, at, { status: 'stopped' });
    }
  }

  #record(run: Run, event: RunEvent): void {
    const thread = 'thread' in event ? run.threads.get(event.thread) : undefined;
    const call = 'call' in event ? run.calls.get(event.call) : undefined;
    let model: string | undefined;
    if (thread && event.type === 'model-started') {
      const span = this.#startModel(run, thread, event.at, event.tokens);
      Object.assign(span, { path: event.page.path, context: event.note?.page });
    }
    if (thread && (event.type === 'model-replied' || event.type === 'model-failed')) {
      model = this.#endModel(run, thread, event).id;
    }
    for (const { id } of newCalls(event)) {
      if (!this.origins.has(id)) this.origins.set(id, { at: event.at, model });
    }
    if (call && event.type === 'call-started') this.#startTool(call, event);
    if (call && event.type === 'call-paused') {
      const span = this.#attemptAt(event);
      if (span) this.#end(span, event.at, { status: 'paused', output: { question: event.question } });
    }
    if (call?.question && !this.#open.has(this.#questions.get(call.question.id) as Span))
      this.#ask(call, call.question);
    if (event.type === 'answered') {
      const span = this.#questions.get(event.id);
      if (span && this.#open.has(span)) this.#end(span, event.at, answeredFields(event));
    }
    if (event.type === 'run-paused') {
      const fields = { name: 'resume', title: 'Resume or discard', input: { reason: event.reason } };
      this.#wait(run.id, event.at, fields, ({ pause }) => pause?.id === event.id);
    }
  }

  #startModel(run: Run, thread: Thread, at: number, estimate?: number): Span {
    const spans = listAt(this.models, thread.id);
    const previous = spans.at(-1);
    if (previous && this.#open.has(previous)) this.#end(previous, this.#lastAt, { status: 'interrupted' });
    const attempt = previous && previous.status !== 'succeeded' ? Number(previous.attempt) + 1 : 1;
    const span = newSpan({
      id: `${thread.id}/model/${spans.length + 1}`,
      kind: 'model',
      name: 'model',
      title: 'no reply',
      status: 'running',
      startedAt: at,
      attempt,
      // Each copy costs memory, and a forged log can ask for thousands.
      input: attempt > attemptsWithInput ? previous?.input : newInput(run, thread),
      usage: { ...nothingSpent, modelCalls: estimate === undefined ? 0 : 1, tokens: estimate ?? 0 },
    });
    spans.push(span);
    this.#open.set(span, ({ threads }) => threads.get(thread.id)?.asking !== undefined);
    return span;
  }

  #endModel(run: Run, thread: Thread, event: EventOf<'model-replied' | 'model-failed'>): Span {
    let span = this.models.get(thread.id)?.at(-1);
    if (!span || !this.#open.has(span)) {
      span = this.#startModel(run, thread, event.at);
      Object.assign(span, { input: undefined, note: 'Its start is missing from the record.' });
    }
    if (event.cost) span.usage.cost = event.cost;
    if (event.cachedInputTokens) span.usage.cachedInputTokens = event.cachedInputTokens;
    if (event.type === 'model-failed') {
      span.usage.tokens = event.tokens || span.usage.tokens;
      const output = event.text ? { text: event.text } : undefined;
      this.#end(span, event.at, { status: 'failed', error: event.error, output });
    } else this.#end(span, event.at, repliedFields(event, span.usage));
    return span;
  }

  #startTool(call: Call, event: EventOf<'call-started'>): void {
    const { attempt } = event;
    if (call.status !== 'running' || call.attempt !== attempt || this.#attemptAt(event)) return;
    const span = newSpan({
      id: `${call.id}/attempt/${attempt}`,
      kind: 'tool',
      name: call.tool,
      title: call.title,
      status: 'running',
      startedAt: event.at,
      attempt,
      callId: call.id,
      input: event.args,
      usage: { ...nothingSpent, toolCalls: 1 },
    });
    listAt(this.calls, call.id).push(span);
    this.#open.set(span, ({ calls }) => calls.get(call.id)?.status === 'running');
  }

  /** A recorded outcome replaces the one that `sweep` inferred, however late it comes. */
  #endTool(run: Run, event: EventOf<'call-ended'>): void {
    const span = this.#attemptAt(event);
    if (!span || span.status === 'succeeded') return;
    const { status, result: output, error, warning } = event;
    const isLate = !this.#open.has(span);
    if (isLate && status !== 'succeeded' && run.calls.get(event.call)?.status !== status) return;
    const note = isLate ? 'Its outcome came after it had been given up on.' : warningNote(warning);
    this.#end(span, event.at, { status, output, error, note });
  }

  #attemptAt({ call, attempt }: { call: string; attempt: number }): Span | undefined {
    return this.calls.get(call)?.findLast((span) => span.attempt === attempt);
  }

  #ask(call: Call, question: Question): void {
    const covered = question.items?.map((item) => item.call) ?? [call.id];
    const isAsked = ({ calls }: Run): boolean =>
      covered.some((id) => calls.get(id)?.question?.id === question.id);
    this.#questions.set(question.id, this.#wait(call.id, question.at, askedFields(question), isAsked));
  }

  #wait(owner: string, at: number, fields: WaitFields, isAsked: (run: Run) => boolean): Span {
    const spans = listAt(this.calls, owner);
    const id = `${owner}/wait/${spans.length + 1}`;
    const span = newSpan({ id, kind: 'wait', status: 'waiting', startedAt: at, ...fields });
    spans.push(span);
    this.#open.set(span, isAsked);
    return span;
  }

  #end(span: Span, at: number, fields: Partial<Span>): void {
    this.#open.delete(span);
    Object.assign(span, fields, { endedAt: Math.max(at, span.startedAt) });
  }
}

export function listAt<Item>(lists: Map<string, Item[]>, key: string): Item[] {
  if (!lists.has(key)) lists.set(key, []);
  return lists.get(key) as Item[];
}

function newCalls(event: RunEvent): NewCall[] {
  if (event.type === 'call-added') return [event.added];
  return 'calls' in event && event.type !== 'background-reported' ? event.calls : [];
}

function repliedFields(event: EventOf<'model-replied'>, usage: SpanUsage): Partial<Span> {
  const { tokens, outputTokens, text, reasoning, alias = 'model', model, finish } = event;
  const isSplit = outputTokens !== undefined && outputTokens <= tokens;
  const calls = event.calls.map(({ id, tool, args }) => ({ id, tool, args }));
  return {
    status: 'succeeded',
    name: alias,
    title: [...new Set(calls.map(({ tool }) => tool))].slice(0, 10).join(', ') || 'answer',
    model,
    finishReason: finish,
    output: { ...(reasoning && { reasoning }), ...(text && { text }), ...(calls.length > 0 && { calls }) },
    usage: { ...usage, tokens, ...(isSplit && { inputTokens: tokens - outputTokens, outputTokens }) },
  };
}

function askedFields({ kind, title, args, items = [] }: Question): WaitFields {
  const batch = items.map((item) => ({ title: item.title ?? title, args: item.args }));
  const titles = [...new Set(batch.map((item) => item.title))].join(', ') || title;
  return {
    name: kind,
    title: kind === 'plan-review' ? 'Plan review' : `${waitTitles[kind]}: ${titles}`,
    input: batch.length > 1 ? batch : args,
  };
}

function answeredFields({ choice, reason, remove }: EventOf<'answered'>): Partial<Span> {
  return {
    status: ['deny', 'withdraw', 'expire', 'change'].includes(choice) ? 'denied' : 'succeeded',
    output: choice === 'answer' ? reason : { choice, ...(reason && { reason }), ...(remove && { remove }) },
  };
}

const waitTitles = {
  approval: 'Approval',
  'outside-approval': 'Outside approval',
  'unknown-outcome': 'Did it happen',
  question: 'Question',
};

/** By its code alone: a warning's message may quote the result. */
export function warningNote(warning: Call['warning']): string | undefined {
  return warning && `It came with the warning ${warning.code}.`;
}

/** What a thread's next model call sees that the one before did not: the message, the task, or results. */
function newInput(run: Run, thread: Thread): Json {
  const turn = thread.turns.at(-1);
  if (!turn) {
    const call = run.calls.get(thread.id);
    return call ? { task: taskOf(call) } : messageOf(run);
  }
  const known = new Map<Call, JsonObject>();
  const results = callsOf(run, turn).map((call) => ({
    id: call.id,
    tool: call.tool,
    ...report(run, call, known),
  }));
  for (const call of callsOf(run, { calls: turn.reported ?? [] }))
    results.push({ id: call.id, tool: call.tool, ...outcome(call, call.result) });
  return { ...(results.length > 0 && { results }), ...(turn.problem && { feedback: turn.problem }) };
}

/** What its caller is told of a call. Of one in the background, that is only that it has begun. `known` is by subject. */
function report(run: Run, call: Call, known: Map<Call, JsonObject>): JsonObject {
  if (call.kind === 'sub-agent' && call.report) return { status: 'started in the background' };
  const subject = (call.kind === 'control' && run.calls.get(call.about)) || call;
  const told = known.get(subject) ?? {
    ...outcome(subject, subject.result),
    ...(isAccepted(subject) && { steps: stepOutcomes(run, subject) }),
  };
  known.set(subject, told);
  return told;
}

/** Files go by name: an image would swamp the trace. */
export function messageOf({ input, attachments }: Run): Json {
  return { message: input, ...(attachments?.length && { attachments: attachments.map(({ name }) => name) }) };
}

export function taskOf(call: Call): Json {
  const { kind, args } = call;
  return fixedTaskOf(call)?.prompt ?? (kind === 'sub-agent' && isObject(args) ? (args.task ?? args) : args);
}

/** A model reads what a script returned, and not its steps' results. A format-1 plan has only those. */
export function stepOutcomes(run: Run, plan: AcceptedCall): Json {
  return stepsOf(run, plan)
    .slice(0, mostStepOutcomes)
    .map((step) => ({
      step: step.id,
      ...outcome(step, step.status === 'succeeded' && !plan.accepted.script ? stepResult(step) : undefined),
    }));
}

function outcome({ status, error }: Pick<Call, 'status' | 'error'>, result?: Json): JsonObject {
  return { status, ...(result !== undefined && { result }), ...(error && { error: error.message }) };
}
