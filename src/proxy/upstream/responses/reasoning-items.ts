import type { ResponseReasoningItem } from 'openai/resources/responses/responses';
import { listed } from '../events.js';

/** Tells our entries of `reasoning_details` from another provider's. */
export const itemFormat = 'agent-chat-responses-v1';

/** The entry that carries a reasoning item to the browser, if the item can be replayed. */
export function toDetails({ id, encrypted_content: data }: ResponseReasoningItem, index: number): object[] {
  return data ? [{ type: 'reasoning.encrypted', id, index, format: itemFormat, data }] : [];
}

/** The id stays behind: the provider would look it up among the owner's stored items. */
export function toItems(details: unknown): Omit<ResponseReasoningItem, 'id'>[] {
  return listed(details).flatMap(({ format, data }) =>
    format === itemFormat && typeof data === 'string' && data.trim()
      ? [{ type: 'reasoning' as const, summary: [], encrypted_content: data }]
      : [],
  );
}
