import { messageOf } from '../base/errors.js';
import { sleep } from '../base/waiting.js';
import type { Model, ModelRequest } from '../model/model.js';
import { readResponse } from '../model/read-response.js';
import { createPlan, revisePlan } from '../tools/registry.js';

/** One reply of a scripted model. */
export interface ScriptedReply {
  /** The answer, or a remark before the calls. */
  text?: string;
  /** The reasoning that is streamed first. */
  reasoning?: string;
  /** Direct tool calls. `args` as a string is sent as it is, valid or not. */
  calls?: { name: string; args?: object | string }[];
  /** The arguments of a `create_plan` call: `{ goal?, script }`. */
  plan?: object;
  /** The arguments of a `revise_plan` call. */
  revise?: object;
  /** Refuses the request, as a provider would. */
  error?: { status: number; message?: string; code?: string; retryAfter?: number };
  /** The total usage that the reply reports. */
  tokens?: number;
  /** What the request's last message must contain or match. Any other request fails the run. */
  expect?: string | RegExp;
}

type Respond = (request: ModelRequest) => string | ScriptedReply | Promise<string | ScriptedReply>;
/** A plain string is an answer. */
export type ScriptedTurn = string | ScriptedReply | Respond;
/** One turn for each request, in order; or one function for them all. */
export type Script = readonly ScriptedTurn[] | Respond;

/** Made by `scriptedModel`. Give it as the `model` option. */
export interface ScriptedModel extends Model {
  /** Every request so far. */
  readonly requests: ModelRequest[];
  /** Serves the script over HTTP, as a Chat Completions endpoint. */
  handler(request: Request): Promise<Response>;
  /** Throws if there was an unexpected request, or if turns are left over. */
  assertDone(): void;
}

/**
 * A model that plays fixed replies. It proves what your tools and page do with a plan, and says nothing
 * of what a real model would plan. An unexpected request fails the run with `unexpected_request`.
 */
export function scriptedModel(
  script: Script,
  { chunkSize = 16, delayMs = 0 }: { chunkSize?: number; delayMs?: number } = {},
): ScriptedModel {
  const requests: ModelRequest[] = [];
  const objections: string[] = [];

  async function replyTo(request: ModelRequest): Promise<ScriptedReply> {
    const number = requests.push(structuredClone(request));
    const content = request.messages.at(-1)?.content ?? '';
    const parts = typeof content === 'string' ? [{ text: content }] : content;
    const last = parts.map((part) => ('text' in part ? part.text : '')).join('');
    try {
      const turn = typeof script === 'function' ? script : script[number - 1];
      const given = typeof turn === 'function' ? await turn(request) : turn;
      if (given === undefined) throw new Error('the script has no reply for it');
      const reply = typeof given === 'string' ? { text: given } : given;
      const { expect = '' } = reply;
      if (typeof expect === 'string' ? last.includes(expect) : last.search(expect) >= 0) return reply;
      throw new Error(`it does not match ${expect}`);
    } catch (error) {
      const message = `Unexpected model request ${number}: ${messageOf(error)}. Its last message: ${last.slice(0, 500)}`;
      objections.push(message);
      return { error: { status: 400, code: 'unexpected_request', message } };
    }
  }

  async function respond(request: ModelRequest, signal: AbortSignal): Promise<Response> {
    const reply = await replyTo(request);
    if (reply.error) {
      const { status, retryAfter, ...error } = reply.error;
      const headers = retryAfter ? { 'retry-after': String(retryAfter) } : undefined;
      return Response.json({ error }, { status, headers });
    }
    const events = [...chunksOf(reply, chunkSize, requests.length)].map((chunk) => JSON.stringify(chunk));
    events.push('[DONE]');
    const body = new ReadableStream({
      async pull(controller) {
        if (delayMs) await sleep(delayMs, signal);
        signal.throwIfAborted();
        controller.enqueue(new TextEncoder().encode(`data: ${events.shift()}\n\n`));
        if (!events.length) controller.close();
      },
    });
    return new Response(body, { headers: { 'content-type': 'text/event-stream' } });
  }

  return {
    requests,
    async *stream(request, signal) {
      yield* readResponse(await respond(request, signal));
    },
    handler: async (request) =>
      // Like a provider, it has no identity route.
      new URL(request.url).pathname.endsWith('/identity')
        ? new Response(null, { status: 404 })
        : respond(await request.json(), request.signal),
    assertDone() {
      const unused = typeof script === 'function' ? 0 : script.length - requests.length;
      if (objections.length) throw new Error(objections.join('\n'));
      if (unused > 0) throw new Error(`The script has ${unused} unused turn(s).`);
    },
  };
}

function* chunksOf(reply: ScriptedReply, size: number, turn: number): Iterable<object> {
  const pieces = (text = ''): string[] => text.match(new RegExp(`.{1,${size}}`, 'gsu')) ?? [];
  const chunk = (delta: object, finish: string | null = null): object => ({
    object: 'chat.completion.chunk',
    choices: [{ index: 0, delta, finish_reason: finish }],
  });
  const calls = [
    ...(reply.calls ?? []),
    ...(reply.plan ? [{ name: createPlan, args: reply.plan }] : []),
    ...(reply.revise ? [{ name: revisePlan, args: reply.revise }] : []),
  ];

  yield chunk({ role: 'assistant' });
  for (const piece of pieces(reply.reasoning)) yield chunk({ reasoning_content: piece });
  for (const piece of pieces(reply.text)) yield chunk({ content: piece });
  for (const [index, { name, args = {} }] of calls.entries()) {
    const id = `call_${turn}_${index}`;
    yield chunk({ tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }] });
    for (const piece of pieces(typeof args === 'string' ? args : JSON.stringify(args)))
      yield chunk({ tool_calls: [{ index, function: { arguments: piece } }] });
  }
  yield chunk({}, calls.length ? 'tool_calls' : 'stop');
  if (reply.tokens) yield { choices: [], usage: { total_tokens: reply.tokens } };
}
