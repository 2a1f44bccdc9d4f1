import type {
  EasyInputMessage,
  ResponseOutputItem,
  ResponseReasoningItem,
} from 'openai/resources/responses/responses';
import { listed } from '../events.js';
import { textsOf } from './output.js';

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
