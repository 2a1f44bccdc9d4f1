import { AgentError } from '../../base/errors.js';
import { isObject, isSameJson, type Json, type JsonObject } from '../../base/json.js';
import type { NewCall } from '../../format/events.js';
import { isSettled, isUnticked } from '../../kernel/decide/schedule.js';
import type { Call } from '../../kernel/fold/call.js';
import type { Thread } from '../../kernel/fold/conversation.js';
import { checkArgumentNames } from '../../kernel/gate/check-arguments.js';
import type { RunContext } from '../../kernel/loop/runtime.js';
import { estimateTokens } from '../../kernel/turn/prompt/shorten.js';
import { toolsOf } from '../../kernel/turn/thread-tools.js';
import { withoutBinary } from '../../tools/binary-data.js';
import { compileJsonSchema, describeIssues } from '../../tools/json-schema.js';
import { hasLostResult, lostResultMessage } from '../../tools/lost-results.js';
import { normaliseSchema } from '../../tools/normalise-schema.js';
import { askModel, builtInSchemas, checkTask, declaredFields, namedArguments, nameOf } from './read-steps.js';
import type { Answer, ScriptCall } from './script/contract.js';
import type { AcceptedCall, Step } from './steps.js';

/** A call that a script needs. `open` is the same call, if it is already recorded and has no outcome yet. */
export interface Wanted {
  call: Omit<NewCall, 'id'>;
  open?: Call;
}

/** A call's recorded answer, or else what has to run first. */
type Outcome = Answer | Wanted[];

export const wantedBy = (outcome: Outcome): Wanted[] => (Array.isArray(outcome) ? outcome : []);

/** Matches what a running script asks for with the calls that its plan has recorded. */
export class ScriptCalls {
  readonly #byPath = new Map<string, string[]>();
  #indexed = 0;
  readonly #fields = new Map<Step['id'], Set<string>>();

  constructor(
    private readonly context: RunContext,
    private readonly plan: () => AcceptedCall,
  ) {}

  /** Throws if the call can never be made. */
  resolve({ site, path, args, isAhead }: ScriptCall): Outcome {
    const { steps, script } = this.plan().accepted;
    const step = steps[site] as Step;
    // The visitor removed this step in plan review, which is allowed only if nothing uses its result.
    if (step.outcome) return { kind: 'value', value: null };
    const named = namedArguments(step, args);
    if (step.tool) {
      if (!this.#fields.has(step.id)) this.#fields.set(step.id, new Set(step.fields));
      return this.#outcome(step, { kind: 'tool', path, args: named, isAhead }, this.#fields.get(step.id));
    }

    this.#checkBuiltIn(nameOf(step), named);
    if (nameOf(step) !== askModel) return this.#outcome(step, { kind: 'question', path, args: named });
    const { task, ...rest } = named;
    if (rest.schema) rest.schema = normaliseSchema(rest.schema as JsonObject);
    if (rest.data) rest.data = withoutBinary(rest.data);
    const fields = declaredFields(rest.schema);
    return answerInParts(
      { instruction: withoutBinary(task as Json), ...rest },
      Number(script?.partTokens),
      (part, suffix) => this.#outcome(step, { kind: 'task', path: path + suffix, args: part }, fields),
    );
  }

  #checkBuiltIn(name: string, args: JsonObject): void {
    const json = builtInSchemas[name] as JsonObject;
    const run = this.context.run();
    // The data may be large, and may be anything.
    const issues = compileJsonSchema(json)({ ...args, ...('data' in args && { data: null }) });
    const [finding] = [
      ...checkArgumentNames({ tool: { name, input: { json } }, args }),
      ...checkTask(args, toolsOf(run, run.threads.get(this.plan().thread) as Thread, this.context)),
    ];
    if (finding) throw new AgentError(finding.code, finding.message);
    if (issues.length)
      throw new AgentError('invalid_argument', `Invalid arguments for ${name}: ${describeIssues(issues)}.`);
  }

  /** A recorded call answers only if its path, its step and its arguments all match. */
  #outcome(
    { id: step, tool = '', title, writes, exclusive, batching }: Step,
    asked: Pick<NewCall, 'kind' | 'args' | 'isAhead'> & { path: string },
    fields?: Set<string>,
  ): Outcome {
    const recorded = this.#at(asked.path);
    const isSame = (call: Call): boolean => call.step === step && isSameJson(call.asked, asked.args);
    const found = recorded.findLast((call) => !call.isUnused && isSame(call));
    if (found?.status === 'succeeded') {
      return tool && hasLostResult(found)
        ? { kind: 'lost', code: 'result_lost', message: lostResultMessage(tool) }
        : { kind: 'value', value: found.result ?? null, fields: withoutHidden(fields, found) };
    }
    if (found && isUnticked(found)) {
      const message = `The script stopped here: it needs the result of a ${tool || askModel} call that the user left out.`;
      return { kind: 'lost', code: 'result_unticked', message };
    }
    if (found && isSettled(found))
      return { kind: 'failure', code: found.error?.code ?? '', message: found.error?.message ?? '' };

    const begun =
      !found &&
      !asked.isAhead &&
      recorded.find((call) => call.writes && (call.attempt || call.status === 'succeeded'));
    if (begun) {
      const message = `${begun.tool || askModel} had already run here with other arguments, so the script was stopped.`;
      throw new AgentError('script_diverged', message);
    }
    // The gate has already refused to make this read ahead of its turn.
    if (asked.isAhead && recorded.some((call) => call.isUnused)) return [];
    // A read for another page waits for those before it, one of which may open that page.
    const { tools } = this.context;
    const isElsewhere = !!tool && batching === 'costly-read' && !tools.runnable(tool) && !!tools.get(tool);
    return [
      { call: { ...asked, step, tool, title, writes, exclusive: exclusive || isElsewhere }, open: found },
    ];
  }

  #at(path: string): Call[] {
    const { calls } = this.context.run();
    const ids = this.plan().accepted.calls;
    for (; this.#indexed < ids.length; this.#indexed++) {
      const { id, path = '' } = calls.get(ids[this.#indexed]) as Call;
      this.#byPath.set(path, [...(this.#byPath.get(path) ?? []), id]);
    }
    return (this.#byPath.get(path) ?? []).map((id) => calls.get(id) as Call);
  }
}

/** A declared field that no row has reads as undefined. One that `toModel` took out must be an error instead. */
function withoutHidden(
  fields: Set<string> | undefined,
  { result, wholeResult }: Call,
): Set<string> | undefined {
  if (!fields?.size || wholeResult === undefined) return fields;
  const [shown, all] = [keysIn(result), keysIn(wholeResult)];
  return new Set([...fields].filter((name) => shown.has(name) || !all.has(name)));
}

function keysIn(value: Json | undefined, keys = new Set<string>()): Set<string> {
  if (isObject(value)) for (const key of Object.keys(value)) keys.add(key);
  if (typeof value === 'object') for (const part of Object.values(value ?? {})) keysIn(part, keys);
  return keys;
}

/**
 * The outcome of an `askModel`, whose data is never truncated. Data of more than `tokens` goes in parts, a call
 * for each. Their answers are joined if they are lists of any length; otherwise one more call combines them.
 */
function answerInParts(
  args: JsonObject,
  tokens: number,
  ask: (args: JsonObject, pathSuffix: string) => Outcome,
): Outcome {
  const { data = null, schema, tools: _, ...rest } = args;
  const parts = split(data, tokens);
  if (parts.length === 1) return ask(args, '');

  const outcomes = parts.map((part, at) =>
    ask({ ...args, data: part, part: [at + 1, parts.length] }, `#${at}`),
  );
  const wanted = outcomes.flatMap(wantedBy);
  if (wanted.length) return wanted;
  const answers = outcomes as Answer[];
  const failure = answers.find(({ kind }) => kind !== 'value');
  if (failure) return failure;
  const values = answers.map((answer) => (answer.kind === 'value' ? answer.value : null));
  if (isObject(schema) && schema.type === 'array' && !schema.maxItems && !schema.uniqueItems)
    return { ...(answers[0] as Answer), kind: 'value', value: values.flat() };
  if (estimateTokens(values) > tokens) throw tooLarge('the answers for its parts');
  return ask({ ...rest, ...(schema && { schema }), data: values, tools: [], combines: true }, '#all');
}

function tooLarge(what: string): AgentError {
  return new AgentError(
    'data_too_large',
    `askModel cannot read ${what} at once. Give it a list of smaller items, or only the fields that it needs.`,
  );
}

/** A list is cut between items, and a text between lines or else words. An object is cut at its one large field. */
function split(data: Json, tokens: number): Json[] {
  if (estimateTokens(data) <= tokens) return [data];
  if (Array.isArray(data)) return pack(data, tokens);
  if (typeof data === 'string') {
    const pieces = data
      .split(/(?<=\n)/)
      .flatMap((line) =>
        estimateTokens(line) > tokens ? (line.match(/[^\s。]{1,200}[\s。]?|[\s。]/gu) ?? []) : line,
      );
    return pack(pieces, tokens).map((part) => part.join(''));
  }
  const [key = '', largest = null] =
    Object.entries(data as JsonObject).sort(([, a], [, b]) => estimateTokens(b) - estimateTokens(a))[0] ?? [];
  const room = tokens - estimateTokens({ ...(data as JsonObject), [key]: null });
  if (!isObject(data) || room < tokens / 2) throw tooLarge('this data');
  return split(largest, room).map((part) => ({ ...data, [key]: part }));
}

function pack<Item extends Json>(items: Item[], tokens: number): Item[][] {
  const parts: Item[][] = [];
  let left = -1;
  for (const item of items) {
    const size = estimateTokens(item) + 1;
    if (size > tokens) throw tooLarge('one item of this list');
    if (size > left) {
      parts.push([]);
      left = tokens;
    }
    parts.at(-1)?.push(item);
    left -= size;
  }
  return parts;
}
