import { stripped } from '../../../shared/repair-request.js';
import { listed } from '../events.js';
import type { Preset } from '../presets.js';
import { itemFormat } from '../responses/reasoning-items.js';
import { type Message, type Part, partsOf, reasoningFields } from './message.js';

/** What Google says to send with a call that Gemini did not make. */
const unsigned = { google: { thought_signature: 'skip_thought_signature_validator' } };

/** Gives a provider the earlier reasoning that it wants, in its own field, and none that it refuses. */
export function fitReasoning(given: Message, { reasoningField, signatureFields, demands }: Preset): Message {
  if (given.role !== 'assistant') return stripped(given, reasoningFields);
  const keepsExtra = signatureFields.includes('extra_content');
  const message = stripped(
    given,
    reasoningFields.filter((name) => name !== 'extra_content' || !keepsExtra),
  );

  const source = ['reasoning_content', 'reasoning'].find(
    (name) => typeof given[name] === 'string' && given[name],
  );
  const field = reasoningField === 'as-given' ? source : reasoningField;
  // DeepSeek takes an empty text for a missing one.
  const text = (source && given[source]) || (demands === 'reasoning' && ' ');
  if (field && field !== 'none' && text) message[field] = text;
  if (given.thinking && signatureFields.includes('thinking'))
    message.content = [...(given.thinking as Part[]), ...partsOf(message.content)];

  const details = listed(given.reasoning_details).filter(({ format }) => format !== itemFormat);
  if (details.length && signatureFields.includes('reasoning_details')) message.reasoning_details = details;

  const [first] = message.tool_calls ?? [];
  if (first && keepsExtra && demands === 'signature') first.extra_content ??= unsigned;
  return message;
}
