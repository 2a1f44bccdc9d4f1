import type { Client } from '@modelcontextprotocol/client';
import { isObject, isSameJson, type JsonObject } from '../../sdk/base/json.js';
import { type Effect, type Json, type ToolContext, ToolError } from '../../sdk/index.js';
import type { OfferedTool } from '../shared/imported-tools.js';
import { type ContentResult, errorTextOf, readContent } from '../shared/tool-content.js';
import type { Connection } from './connection.js';
import { describeFault, faultOf, isHeaderMismatch, ServerFault } from './faults.js';
import { parameterHeaders } from './parameter-headers.js';

const maxRounds = 8;
/** The engine times a call and aborts its signal, so the library's own timer is put out of the way. */
const longestTimerMs = 2 ** 31 - 1;

interface RemoteCall {
  connection: Connection;
  offered: OfferedTool;
  effect: Effect;
  context: ToolContext;
}

/** A call that the server has paused to ask for input. It is kept in the tool's memory, to outlast a reload. */
type Interruption = {
  requests: JsonObject;
  state?: string;
  round: number;
  /** How many of the visitor's answers belong to earlier rounds. */
  answered: number;
};

type Answer = ContentResult & {
  resultType?: string;
  inputRequests?: JsonObject;
  requestState?: string;
};

export async function callTool(call: RemoteCall, args: object): Promise<unknown> {
  const { context, offered } = call;
  const { memory, idempotencyKey, answers } = context;
  let interruption = memory.get(idempotencyKey) as Interruption | undefined;
  try {
    for (;;) {
      const forms = interruption && answerForms(interruption.requests, answers.slice(interruption.answered));
      if (forms?.question) {
        await memory.set(idempotencyKey, interruption).catch(() => {
          throw new ServerFault('asked for more input than can be stored');
        });
        return context.ask(forms.question.text, forms.question.choices);
      }
      const more = interruption && { inputResponses: forms?.responses, requestState: interruption.state };
      const answer = await sendWithHeaders(call, { arguments: args, ...more });
      if (answer.resultType !== 'input_required') {
        if (memory.get(idempotencyKey)) await memory.set(idempotencyKey, undefined).catch(() => {});
        if (answer.isError) throw new ServerFault(`reported an error: ${errorTextOf(answer)}`, 'reported');
        return readContent(answer, context, offered.outputSchema);
      }
      interruption = interruptionOf(answer, (interruption?.round ?? 0) + 1, answers.length);
    }
  } catch (error) {
    throw toolFailure(call, faultOf(error), !!interruption);
  }
}

function interruptionOf(answer: Answer, round: number, answered: number): Interruption {
  const { inputRequests: requests = {}, requestState } = answer;
  if (round > maxRounds) throw new ServerFault(`asked for more input over ${maxRounds} times`);
  if (Object.values(requests).some((request) => Object(request).method !== 'elicitation/create'))
    throw new ServerFault('asked for a model or for files, which this client does not offer');
  return { requests, round, answered, ...(requestState !== undefined && { state: requestState }) };
}

/** A header mismatch is refused before the tool runs, so the call may be resent with the headers now asked for. */
async function sendWithHeaders(call: RemoteCall, params: { arguments: object }): Promise<Answer> {
  const { connection, offered, context } = call;
  const attempt = async (headers: Record<string, string>): Promise<Answer> => {
    if (await connection.allowsHeaders(headers, context.signal)) return send(call, params, headers);
    return send(call, params, {}).catch((error) => {
      if (!isHeaderMismatch(error)) throw error;
      const names = Object.keys(headers).join(', ');
      throw new ServerFault(`needs headers that its CORS does not allow: ${names}`, 'refused');
    });
  };
  const headersFor = (tool?: OfferedTool) => parameterHeaders(tool?.inputSchema, params.arguments);
  const headers = headersFor(offered);
  return attempt(headers).catch(async (error) => {
    if (!isHeaderMismatch(error)) throw error;
    connection.onChange();
    const current = await connection
      .listTools()
      .then((tools) => headersFor(tools.find((each) => each?.name === offered.name)))
      .catch(() => headers);
    if (isSameJson(current, headers)) throw error;
    return attempt(current);
  });
}

/** A write goes out once. Anything else is sent again if its session had ended or its token had expired. */
async function send(call: RemoteCall, params: object, headers: Record<string, string>): Promise<Answer> {
  const { connection, offered, effect, context } = call;
  const { name } = offered;
  const request = (client: Client): Promise<Answer> =>
    client.callTool(
      { name, ...params, _meta: { 'agent-chat/idempotency-key': context.idempotencyKey } },
      {
        headers,
        signal: context.signal,
        timeout: longestTimerMs,
        allowInputRequired: true,
        // Given this, the library neither sends the call again nor throws away a result that breaks its schema.
        toolDefinition: { name, inputSchema: { type: 'object' } },
        onprogress: ({ message, progress, total }) =>
          context.progress(
            message || (total ? `${Math.round((100 * progress) / total)}%` : String(progress)),
          ),
      },
    );
  if (effect !== 'write') {
    return connection.withReconnect(request).catch((error) => {
      if (faultOf(error).status !== 401 || typeof connection.settings.headers !== 'function') throw error;
      return connection.withReconnect(request);
    });
  }
  const client = await connection.pingedClient(context.signal).catch((error) => {
    const { message, status } = faultOf(error);
    throw new ServerFault(message, 'refused', status ?? 0);
  });
  return request(client);
}

/** Servers report a tool that threw halfway just as they do one that declined, so that alone proves nothing. */
function toolFailure({ connection, effect }: RemoteCall, fault: ServerFault, hadBegun: boolean): Error {
  const { origin, trustErrors } = connection.settings;
  const message = describeFault(origin, fault);
  const didNothing =
    fault.kind === 'reported' ? effect === 'read' || trustErrors : fault.kind === 'refused' && !hadBegun;
  const { status } = fault;
  const isTransient = status !== undefined && (status === 0 || status === 429 || status >= 500);
  return didNothing ? new ToolError(message, { retryable: isTransient }) : new Error(message);
}

const maxFields = 6;
/** How often one field is asked for before the form is declined. */
const maxTries = 3;

type Question = { text: string; choices: string[] };
type Response = { action: 'accept'; content: JsonObject } | typeof decline;
type Field = Record<string, unknown>;
type NamedField = [name: string, field: Field];

const decline = { action: 'decline' } as const;

/**
 * Fills in a server's forms from the visitor's answers, one field to a question. Gives the next question
 * while answers are lacking. What cannot be asked this way, such as a visit to an address, is declined.
 */
function answerForms(requests: JsonObject, given: readonly string[]) {
  const answers = [...given];
  const responses: [string, Response][] = [];
  for (const [key, request] of Object.entries(requests)) {
    const outcome = answerForm(Object(request).params, answers);
    if ('text' in outcome) return { question: outcome };
    responses.push([key, outcome]);
  }
  return { responses: Object.fromEntries(responses) };
}

function answerForm(form: unknown, answers: string[]): Question | Response {
  const { mode = 'form', message, requestedSchema } = Object(form);
  const { properties = {}, required } = Object(requestedSchema);
  if (mode !== 'form' || typeof message !== 'string' || !isObject(properties)) return decline;
  const all = Object.entries(properties).map(([name, field]): NamedField => [name, Object(field)]);
  const needed = all.filter(([name]) => Array.isArray(required) && required.includes(name));
  // A question cannot be skipped, so optional fields are asked for only if the form has nothing else.
  const fields = needed.length ? needed : all.slice(0, 1);
  const isSimple = ([, { type }]: NamedField) => /^(string|number|integer|boolean)$/.test(String(type));
  if (fields.length > maxFields || !fields.every(isSimple)) return decline;

  const content: [string, Json][] = [];
  for (const [name, field] of fields.length ? fields : [['', { type: 'boolean' }] as NamedField]) {
    const options = optionsOf(field, message);
    const label = fields.length > 1 ? [field.title ?? name, field.description] : [field.description];
    const text = [message.slice(0, 2000), label.filter(Boolean).join(': ')].filter(Boolean).join('\n');
    let value: Json | undefined;
    for (let tries = 0; value === undefined; tries++) {
      if (tries === maxTries) return decline;
      const answer = answers.shift();
      if (answer === undefined) return { text, choices: options.map(([title]) => title) };
      value = readAnswer(answer.trim(), field, options);
    }
    if (name) content.push([name, value]);
    else if (!value) return decline;
  }
  return { action: 'accept', content: Object.fromEntries(content) };
}

/** Each choice as the visitor sees it, with its value. Yes and no follow the language of the server's message. */
function optionsOf({ type, oneOf, enum: values, enumNames }: Field, message: string): [string, Json][] {
  const isChinese = /\p{sc=Han}/u.test(message) && !/\p{sc=Hiragana}/u.test(message);
  if (type === 'boolean')
    return [
      [isChinese ? '是' : 'Yes', true],
      [isChinese ? '否' : 'No', false],
    ];
  if (Array.isArray(oneOf))
    return oneOf.map((option) => [String(option?.title ?? option?.const), option?.const]);
  return Array.isArray(values)
    ? values.map((value, index) => [String(Object(enumNames)[index] ?? value), value])
    : [];
}

function readAnswer(answer: string, field: Field, options: [string, Json][]): Json | undefined {
  const isSame = (text: unknown): boolean => String(text).toLowerCase() === answer.toLowerCase();
  if (options.length)
    return (options.find(([title]) => title === answer) ??
      options.find((option) => option.some(isSame)))?.[1];
  const isOutside = (size: number, least: unknown, most: unknown): boolean =>
    size < Number(least) || size > Number(most);
  if (field.type === 'string')
    return isOutside([...answer].length, field.minLength, field.maxLength) ? undefined : answer;
  const number = Number(answer.normalize('NFKC'));
  const isNumber = field.type === 'integer' ? Number.isSafeInteger(number) : Number.isFinite(number);
  return isNumber && !isOutside(number, field.minimum, field.maximum) ? number : undefined;
}
