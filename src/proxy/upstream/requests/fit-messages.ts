import { isObject, parseJson } from '../../../sdk/base/json.js';
import { fitCallIds, pick, stripped, without } from '../../../shared/repair-request.js';
import { invalid } from '../../guards/request-fields.js';
import { listed } from '../events.js';
import type { Preset } from '../presets.js';
import { itemFormat } from '../responses/output.js';
import { type Call, joinedIfPlain, type Message, type Part, partsOf, reasoningFields } from './message.js';

/** One leading system message, nothing empty, and calls and turns in a form that the provider takes. */
export function fitMessages(given: Message[], preset: Preset): Message[] {
  const isSystem = ({ role }: Message) => role === 'system' || role === 'developer';
  const firstTurn = given.findIndex((message) => !isSystem(message));
  const leads = (message: Message, at: number) =>
    isSystem(message) && (!preset.takesLaterSystem || firstTurn < 0 || at < firstTurn);
  const leading = given.filter(leads);
  const prompt = leading
    .flatMap(({ content }) => partsOf(content))
    .filter((part) => part.type === 'text' && part.text.trim());
  const marker = pick(leading.at(-1) ?? {}, ['cache_control']);
  const refused = preset.refusedFields.flatMap((name) => /^messages\.(.+)/.exec(name)?.[1] ?? []);
  const tidied = given
    .filter((message, at) => !leads(message, at))
    .flatMap((message) => tidy(without(message, refused)));
  const turns = fitCallIds(preset.strictTurns ? alternate(tidied) : tidied, preset.callIds);
  if (prompt.length) return [{ role: 'system', content: joinedIfPlain(prompt), ...marker }, ...turns];
  if (!turns.length) throw invalid('Every message is empty.', 'messages');
  return turns;
}

function tidy({ tool_calls: given, ...message }: Message): Message[] {
  const parts = partsOf(message.content).filter((part) => part.type !== 'text' || part.text.trim());
  if (message.role === 'user') {
    return parts.length
      ? [{ ...message, content: Array.isArray(message.content) ? parts : message.content }]
      : [];
  }
  const content = joinedIfPlain(parts);
  if (message.role === 'tool') return [{ ...message, content: content || '(no output)' }];
  if (given?.length) return [{ ...message, content: content || null, tool_calls: given.map(tidyCall) }];
  return content ? [{ ...message, content }] : [];
}

/** Strict servers parse the arguments of every earlier call, so one broken string would fail every later request. */
function tidyCall({ id, function: { name, arguments: given }, extra_content }: Call): Call {
  const text = typeof given === 'string' ? given : JSON.stringify(given ?? {});
  const call = { name, arguments: isObject(parseJson(text)) ? text : '{}' };
  return { id, type: 'function', function: call, ...(extra_content != null && { extra_content }) };
}

function alternate(messages: Message[]): Message[] {
  const turns: Message[] = [];
  for (const message of messages) {
    const last = turns.at(-1);
    if (last?.role === 'tool' && message.role === 'user')
      turns.push({ role: 'assistant', content: 'Noted.' });
    if (last?.role !== message.role || last.role === 'tool' || last.tool_calls) turns.push(message);
    else turns[turns.length - 1] = { ...message, content: joined(last.content, message.content) };
  }
  return turns;
}

function joined(first: Message['content'], second: Message['content']): Message['content'] {
  if (!Array.isArray(first) && !Array.isArray(second)) return second ? `${first}\n\n${second}` : first;
  // `tidy` made every list here, so the first can grow in place. Copying it each time would be quadratic.
  const parts = partsOf(first);
  for (const part of partsOf(second)) parts.push(part);
  return parts;
}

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
