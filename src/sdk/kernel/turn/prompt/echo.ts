import type { TextMessage } from '../../../model/model.js';
import type { Turn } from '../../fold/conversation.js';

/** A reply stored with no alias is taken for the present model's. */
export function isMadeBy(turn: Turn, alias: string): boolean {
  return (turn.alias ?? alias) === alias;
}

/**
 * What a model wants back of its own reply. Signed data goes whole. Plain reasoning keeps its last `room`
 * characters, so that it cannot crowd out the conversation, and is left out if the details hold the same.
 */
export function echoOf(turn: Turn, alias: string, room: number): Partial<TextMessage> {
  if (!turn.wire || !isMadeBy(turn, alias)) return {};
  const { field, details, extra } = turn.wire;
  const { reasoning = '' } = turn;
  const inDetails = details?.map((entry) => Object(entry).text ?? Object(entry).summary).join('');
  const kept = reasoning.slice(-Math.ceil(room)).replace(/^[\udc00-\udfff]/, '');
  return {
    ...(field && reasoning !== inDetails && { [field]: kept }),
    ...(details && { reasoning_details: details }),
    ...(extra !== undefined && { extra_content: extra }),
  };
}
