import type { CompletionUsage } from 'openai/resources/completions';
import type {
  EasyInputMessage,
  Response,
  ResponseOutputItem,
  ResponseReasoningItem,
} from 'openai/resources/responses/responses';
import { listed } from '../events.js';

/** The texts of an item, by their names in a chat message. */
export type Texts = Partial<Record<'content' | 'refusal' | 'reasoning_content', string>>;

export function textsOf(item: ResponseOutputItem): Texts {
  if (item.type === 'reasoning') {
    const parts = item.summary?.length ? item.summary : (item.content ?? []);
    return { reasoning_content: parts.map(({ text }) => text).join('\n\n') };
  }
  if (item.type !== 'message') return {};
  const parts = item.content ?? [];
  return {
    content: parts.map((part) => (part.type === 'output_text' ? part.text : '')).join(''),
    refusal: parts.map((part) => (part.type === 'refusal' ? part.refusal : '')).join(''),
  };
}

export function finishReason({ status, incomplete_details: details }: Response, hasCalls: boolean) {
  if (details?.reason === 'content_filter') return 'content_filter';
  if (status === 'incomplete') return 'length';
  return hasCalls ? 'tool_calls' : 'stop';
}

export function usageOf({ usage }: Response): CompletionUsage | undefined {
  if (!usage) return undefined;
  return {
    prompt_tokens: usage.input_tokens,
    completion_tokens: usage.output_tokens,
    total_tokens: usage.total_tokens,
    prompt_tokens_details: { cached_tokens: 0, ...Object(usage.input_tokens_details) },
    completion_tokens_details: { reasoning_tokens: usage.output_tokens_details?.reasoning_tokens ?? 0 },
  };
}

export const headOf = ({ id, created_at: created, model }: Partial<Response>) => ({ id, created, model });

/** Tells our entries of `reasoning_details` from another provider's. */
export const itemFormat = 'agent-chat-responses-v1';

export type ReplayedItem = Omit<ResponseReasoningItem, 'id'> | EasyInputMessage;

/** What stands between two messages of one reply, once they are joined. */
const gap = '\n\n'.length;

/** The entry that carries to the browser what must come back of an item: its reasoning, or a message's phase. */
export function toDetails(item: ResponseOutputItem, index: number): object[] {
  const entry = { type: 'reasoning.encrypted', id: item.id, index, format: itemFormat };
  if (item.type === 'reasoning' && item.encrypted_content)
    return [{ ...entry, data: item.encrypted_content }];
  const length = textsOf(item).content?.length;
  return item.type === 'message' && item.phase && length
    ? [{ ...entry, data: '', phase: item.phase, length }]
    : [];
}

/**
 * The reasoning and messages of an earlier reply, in their order. Text that the caller has changed goes as one
 * message, with the last phase. Ids stay behind: the provider would look them up among the owner's stored items.
 */
export function toItems(details: unknown, text: string): ReplayedItem[] {
  const entries = listed(details).filter(({ format }) => format === itemFormat);
  const phased = entries.filter(({ phase }) => phase === 'commentary' || phase === 'final_answer');
  const isIntact = phased.reduce((sum, { length }) => sum + Number(length) + gap, -gap) === text.length;
  const message = (content: string, phase: unknown): ReplayedItem[] =>
    content ? [{ role: 'assistant', content, ...Object(phase && { phase }) }] : [];

  let from = 0;
  let next = 0;
  const items = entries.flatMap((entry): ReplayedItem[] => {
    const { data, phase, length } = entry;
    if (entry !== phased[next])
      return typeof data === 'string' && data.trim()
        ? [{ type: 'reasoning', summary: [], encrypted_content: data }]
        : [];
    next++;
    const start = from;
    from += Math.max(0, Number(length)) + gap;
    return isIntact ? message(text.slice(start, from - gap), phase) : [];
  });
  return isIntact ? items : [...items, ...message(text, phased.at(-1)?.phase)];
}
