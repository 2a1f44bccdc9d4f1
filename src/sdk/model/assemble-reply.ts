import { isObject, type Json, type JsonObject } from '../json.js';
import { mergeCall, type WireCall } from './assemble-calls.js';
import { ModelError, providerError } from './model-error.js';

export interface Words {
  text: string;
  reasoning: string;
}

export interface Reply extends Words {
  calls: WireCall[];
  /** The model hit its output cap. */
  truncated: boolean;
  /** Input plus output, if the provider said. */
  tokens?: number;
  outputTokens?: number;
}

const maxReplyCharacters = 2_000_000;

/** Joins a stream's chunks into one reply, telling `onProgress` of what has come so far. */
export async function assembleReply(
  chunks: AsyncIterable<Json>,
  onProgress: (words: Words, calls: WireCall[]) => void,
): Promise<Reply> {
  const reply: Reply = { text: '', reasoning: '', calls: [], truncated: false };
  for await (const chunk of chunks) {
    if (!isObject(chunk)) continue;
    const [choice] = [chunk.choices].flat();
    const { delta, message, finish_reason: finish, error } = asObject(choice);
    if (chunk.error || error || finish === 'error') throw providerError(chunk.error ?? error);
    const usage = asObject(chunk.usage);
    const tokens = Number(
      usage.total_tokens ?? Number(usage.prompt_tokens) + Number(usage.completion_tokens),
    );
    if (tokens > 0) reply.tokens = tokens;
    // Some providers count reasoning in the total but not in completion_tokens.
    const output = tokens - Number(usage.prompt_tokens);
    if (output >= 0) reply.outputTokens = output;
    reply.truncated ||= finish === 'length';

    const { content, refusal, reasoning, reasoning_content, tool_calls } = asObject(delta ?? message);
    const before = reply.text.length + reply.reasoning.length;
    reply.text += textIn(content) + textIn(refusal);
    reply.reasoning += textIn(reasoning_content || reasoning) + textIn(content, 'thinking');
    for (const entry of [tool_calls ?? []].flat()) mergeCall(reply.calls, entry);

    const length = reply.text.length + reply.reasoning.length;
    if (reply.calls.reduce((sum, call) => sum + call.arguments.length + 1, length) > maxReplyCharacters) {
      throw new ModelError('reply_too_large', `The reply is over ${maxReplyCharacters} characters.`);
    }
    if (length > before || tool_calls) onProgress(splitThinking(reply, false), reply.calls);
  }
  const whole = { ...reply, ...splitThinking(reply, true) };
  if (whole.text.trim() || whole.calls.length) return whole;
  throw whole.truncated
    ? new ModelError('empty_reply', 'The model used up its output cap before it answered.')
    : new ModelError('empty_reply', 'The model sent an empty reply.', true);
}

function asObject(value: Json | undefined): JsonObject {
  return isObject(value) ? value : {};
}

/** Content is a string, or a list of typed parts. */
function textIn(content: Json | undefined, field = 'text'): string {
  if (Array.isArray(content)) return content.map((part) => textIn(asObject(part)[field])).join('');
  return typeof content === 'string' && field === 'text' ? content : '';
}

const opener = '<think>';
const closer = '</think>';

/** Some servers leave a leading `<think>` block in the text. While streaming, a half tag is held back. */
function splitThinking({ text, reasoning }: Words, isWhole: boolean): Words {
  const head = text.slice(0, 64).trimStart();
  if (!isWhole && opener.startsWith(head)) return { text: '', reasoning };
  if (!head.startsWith(opener)) return { text, reasoning };
  const start = text.indexOf(opener) + opener.length;
  const end = text.indexOf(closer);
  return {
    text: end < 0 ? '' : text.slice(end + closer.length).trimStart(),
    reasoning: reasoning + text.slice(start, end < 0 ? undefined : end).trim(),
  };
}
