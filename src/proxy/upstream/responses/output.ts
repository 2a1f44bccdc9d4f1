import type { CompletionUsage } from 'openai/resources/completions';
import type { Response, ResponseOutputItem } from 'openai/resources/responses/responses';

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
