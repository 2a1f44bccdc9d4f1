import { usageIn } from '../../shared/usage.js';
import { isObject, type Json, type JsonObject, nestsDeeperThan } from '../base/json.js';
import {
  mergeCall,
  mergeDetail,
  mergeExtra,
  realCalls,
  thinkingFormat,
  type WireCall,
} from './assemble-calls.js';
import { PlanBlock, ReplyText, TextCalls, type Words } from './assemble-text.js';
import type { ModelRequest } from './model.js';
import { ModelError, malformedCall, providerError } from './model-error.js';
import { RepetitionWatch } from './repetition.js';

export interface Reply extends Words {
  calls: WireCall[];
  /** The provider's finish reason, or `unknown` for a stream that ended without one. */
  finish?: string;
  /** The model hit its output cap. */
  truncated: boolean;
  /** The provider's name for the model that answered. */
  model?: string;
  /** To be sent back with this reply: the name of its reasoning field, and the provider's opaque data. */
  wire: { field?: 'reasoning' | 'reasoning_content'; details?: JsonObject[]; extra?: Json };
  /** Input plus output, if the provider said. */
  tokens?: number;
  outputTokens?: number;
  /** The parts of the input that were read from the prompt cache, and written to it. */
  cachedInputTokens?: number;
  cacheWriteTokens?: number;
  /** Set if the reply was written, and so was paid for, but cannot be used. */
  fault?: ModelError;
}

const maxReplyCharacters = 2_000_000;
const maxChunkDepth = 100;

/**
 * Joins a stream's chunks into one reply, calling `onProgress` as it grows. It stops early if the model repeats itself.
 * With a `planTool`, a `plan` block in the text is a call of it, unless the reply has calls of its own.
 */
export async function assembleReply(
  chunks: AsyncIterable<Json>,
  prompt: Pick<ModelRequest, 'messages' | 'tools'>,
  onProgress: (words: Words, calls: WireCall[]) => Promise<unknown> | undefined,
  planTool?: string,
): Promise<Reply> {
  const reply: Reply = { text: '', reasoning: '', calls: [], truncated: false, wire: {} };
  const { wire } = reply;
  const text = new ReplyText();
  const textCalls = new TextCalls(prompt);
  const block = planTool ? new PlanBlock(planTool) : undefined;
  const progress = (words: Words): Promise<unknown> | undefined => {
    const answer = text.sliceable(words.text);
    const found = block?.preview(answer);
    const shown = textCalls.preview(answer, found?.text.length);
    return onProgress({ ...words, text: shown }, found && !reply.calls.length ? found.calls : reply.calls);
  };
  const repetition = new RepetitionWatch();
  let isLooping = false;
  let size = 0;
  for await (const chunk of chunks) {
    if (!isObject(chunk)) continue;
    const [choice] = [chunk.choices].flat();
    const { delta, message, finish_reason: finish, error } = asObject(choice);
    if (chunk.error || error || finish === 'error') throw providerError(chunk.error ?? error);
    readUsage(reply, chunk);
    if (textIn(chunk.model)) reply.model = textIn(chunk.model).slice(0, 200);
    if (textIn(finish)) reply.finish = textIn(finish).slice(0, 100);
    reply.truncated ||= /length|max_tokens/i.test(textIn(finish));

    const fields = asObject(delta ?? message);
    const { content, refusal, tool_calls: calls, reasoning_details: details, extra_content: extra } = fields;
    if (nestsDeeperThan([details ?? null, extra ?? null], maxChunkDepth)) throw tooLarge('nests too deeply');
    const field = (['reasoning_content', 'reasoning'] as const).find((name) => textIn(fields[name]));
    wire.field ??= field;
    const entries = [details ?? []].flat();
    const piece = textIn(content) + textIn(refusal);
    const thought =
      (wire.field ? textIn(fields[field ?? wire.field]) : textIn(entries) + textIn(entries, 'summary')) +
      textIn(content, 'thinking');
    for (const part of [content ?? []].flat().map(asObject)) {
      if (!Array.isArray(part.thinking)) continue;
      const signature = textIn(part.signature);
      entries.push({
        type: 'reasoning.text',
        format: thinkingFormat,
        text: textIn(part.thinking),
        ...(signature && { signature }),
      });
    }
    wire.extra = mergeExtra(wire.extra, extra);
    for (const entry of entries) {
      wire.details ??= [];
      mergeDetail(wire.details, entry);
    }
    reply.reasoning += thought;
    const args = [calls ?? []]
      .flat()
      .map((entry) => mergeCall(reply.calls, entry))
      .join('');

    size += piece.length + thought.length + args.length + opaqueSize([extra, ...entries]);
    if (size + reply.calls.length > maxReplyCharacters)
      throw tooLarge(`is over ${maxReplyCharacters} characters`);
    const shown = (piece || thought || calls) && progress(text.add(piece, reply.reasoning));
    if (shown) await shown;
    isLooping = repetition.add({ text: piece, reasoning: thought, arguments: args }, reply.calls);
    if (isLooping || (block?.isOver && !reply.calls.length)) break;
  }
  isLooping ||= reply.truncated && repetition.endsInLoop(JSON.stringify(prompt.messages));
  const words = text.finish(reply.reasoning);
  const calls = realCalls(reply.calls);
  const found = block?.finish(words.text, reply.finish === 'stop');
  const whole = { ...reply, ...words, calls, ...found, ...(calls.length && { calls }) };
  const textCall = isLooping ? undefined : await textCalls.find(whole.text);
  whole.text = whole.text.slice(0, textCall);
  return { ...whole, fault: isLooping ? repetitive() : faultIn(whole, textCall !== undefined) };
}

function faultIn(
  { text, calls, finish = '', truncated }: Reply,
  hasTextCall: boolean,
): ModelError | undefined {
  if (/malformed/i.test(finish) || (hasTextCall && !calls.length)) return malformedCall();
  if (/content_filter|safety|sensitive|prohibited|recitation/i.test(finish)) {
    return new ModelError('content_filter', "The provider's content filter stopped the reply.");
  }
  if (/error|insufficient|abort/i.test(finish)) return providerError(undefined);
  if (text.trim() || calls.length) return undefined;
  return truncated
    ? new ModelError('empty_reply', 'The model used up its output cap before it answered.')
    : new ModelError('empty_reply', 'The model sent an empty reply.', true);
}

function readUsage(reply: Reply, chunk: JsonObject): void {
  const usage = usageIn(chunk);
  if (!usage) return;
  reply.tokens = usage.input + usage.output;
  // A bare total says nothing of how much was written.
  if (usage.input) reply.outputTokens = usage.output;
  if (usage.cachedInput) reply.cachedInputTokens = usage.cachedInput;
  if (usage.cacheWrite) reply.cacheWriteTokens = usage.cacheWrite;
}

/** The size of signatures and encrypted data. Entries with text are left out, since they are counted as reasoning. */
function opaqueSize(values: (Json | undefined)[]): number {
  const opaque = values.filter((value) => value && !asObject(value).text && !asObject(value).summary);
  return opaque.length && JSON.stringify(opaque).length;
}

function repetitive(): ModelError {
  return new ModelError('repetitive_reply', 'The model kept repeating itself, so its reply was discarded.');
}

function tooLarge(how: string): ModelError {
  return new ModelError('reply_too_large', `The reply ${how}.`);
}

function asObject(value: Json | undefined): JsonObject {
  return isObject(value) ? value : {};
}

/** Content is a string, or a list of typed parts. */
function textIn(content: Json | undefined, field = 'text'): string {
  if (Array.isArray(content)) return content.map((part) => textIn(asObject(part)[field])).join('');
  return typeof content === 'string' && field === 'text' ? content : '';
}
