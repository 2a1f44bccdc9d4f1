import { parseJson } from '../../sdk/base/json.js';
import { stripped } from '../../shared/repair-request.js';
import type { Fields, SanitizedRequest } from '../guards/request-fields.js';
import { asProxyError, type ProxyError } from '../proxy-error.js';
import type { Model, Reply } from './call.js';
import { choicesOf, eventsIn, listed, toEvent } from './events.js';
import { type ChatBody, reasoningFields } from './requests/message.js';
import { interrupted } from './upstream-error.js';

/**
 * Added to a fallback's reasoning, and sent back with it by the caller. The proxy holds no conversation, so
 * this is how it knows which of an alias's two models may see an earlier reply's reasoning.
 */
const mark = {
  type: 'reasoning.encrypted',
  id: 'fallback',
  index: -1,
  format: 'agent-chat-fallback',
  data: '',
};

/** A provider that sends this much before any output is passed on as it is. */
const longestPreamble = 64 * 1024;

/**
 * Asks `second` if `first` fails before any output. If both fail, the first one's error is reported,
 * unless the second timed out: that has to be charged for.
 */
export function withFallback(
  first: Model['call'],
  second: Model['call'],
  onUsed: (error: ProxyError) => void,
): Model['call'] {
  return async (request, signal) => {
    try {
      return await awaitFirstOutput(await first(ownReasoning(request, false), signal));
    } catch (error) {
      if (signal.aborted) throw error;
      const reply = await second(ownReasoning(request, true), signal)
        .then(awaitFirstOutput)
        .catch((later) => Promise.reject(later?.code === 'upstream_timeout' ? later : error));
      onUsed(asProxyError(error));
      return { ...reply, pieces: markReasoning(reply) };
    }
  };
}

function ownReasoning({ route, body }: SanitizedRequest, isFallback: boolean): SanitizedRequest {
  const messages = (body as ChatBody).messages.map((message) => {
    const details = listed(message.reasoning_details);
    const own = details.filter(({ format }) => format !== mark.format);
    const isMarked = own.length < details.length;
    if (isMarked !== isFallback) return stripped(message, reasoningFields);
    return isMarked ? { ...message, reasoning_details: own } : message;
  });
  return { route, body: { ...body, messages } };
}

/** Resolves with the first output, which goes out at once with whatever came before it. */
async function awaitFirstOutput(reply: Reply): Promise<Reply> {
  let held = '';
  while (held.length < longestPreamble) {
    const { done, value } = await reply.pieces.next();
    if (done) throw interrupted();
    if (!reply.isStream) {
      if (parseJson(value) === undefined) throw interrupted();
      held = value;
      break;
    }
    const events = [...eventsIn(value)].filter(({ data }) => data);
    held += events.map(({ text }) => text).join('');
    if (events.some(({ data }) => data.startsWith('[DONE]') || choicesOf(parseJson(data)).some(isOutput)))
      break;
  }
  async function* pieces() {
    yield held;
    yield* reply.pieces;
  }
  return { ...reply, pieces: pieces() };
}

const isFilled = (value: unknown) => (Array.isArray(value) ? value.length > 0 : Boolean(value));

function isOutput({ delta, finish_reason: reason }: Fields): boolean {
  return (
    Boolean(reason) ||
    Object.entries(Object(delta)).some(([name, value]) => name !== 'role' && isFilled(value))
  );
}

function holdsReasoning(fields: Fields): boolean {
  return (
    reasoningFields.some((name) => isFilled(fields[name])) ||
    [...listed(fields.content), ...listed(fields.tool_calls)].some(holdsReasoning)
  );
}

async function* markReasoning({ isStream, pieces }: Reply): Reply['pieces'] {
  let isMarked = false;
  const add = ({ text, data }: { text: string; data: string }) => {
    const document = isMarked ? undefined : parseJson(data);
    const [choice] = choicesOf(document);
    const message = Object(choice?.delta ?? choice?.message);
    // Written out again, a long integer would be rounded.
    if (!holdsReasoning(message) || /[:,[]\s*-?\d{16}/.test(data)) return text;
    isMarked = true;
    message.reasoning_details = [mark, ...listed(message.reasoning_details)];
    return isStream ? toEvent(Object(document)) : JSON.stringify(document);
  };
  for await (const piece of pieces) {
    if (isMarked) yield piece;
    else yield isStream ? [...eventsIn(piece)].map(add).join('') : add({ text: piece, data: piece });
  }
}
