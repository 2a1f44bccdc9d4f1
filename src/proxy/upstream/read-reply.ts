import { parseJson } from '../../sdk/base/json.js';
import { usageIn } from '../../shared/usage.js';
import { ProxyError } from '../proxy-error.js';
import type { Warn } from '../warnings.js';
import type { RawReply } from './call.js';
import { choicesOf, eventsIn, listed, toEvent } from './events.js';
import { type ChatBody, textOf } from './requests/message.js';
import { errorInReply, type Source } from './upstream-error.js';

/** Most pieces hold neither word, and are passed on unparsed. */
const worthReading = /error|x_groq/;

/** Passes a reply on unchanged, except that an error in it is thrown and Groq's usage is put in the usual place. */
export async function* chatReply({ isStream, pieces }: RawReply, source: Source): RawReply['pieces'] {
  for await (const piece of pieces) {
    if (!worthReading.test(piece)) {
      yield piece;
      continue;
    }
    let passed = '';
    for (const { text, name, data } of isStream
      ? eventsIn(piece)
      : [{ text: piece, name: '', data: piece }]) {
      const document = parseJson(data);
      const { usage, x_groq: groq } = Object(document);
      const fault = name === 'error' ? (document ?? data) : faultOf(document);
      if (fault === undefined) {
        passed +=
          isStream && groq?.usage && !usage ? toEvent({ ...Object(document), usage: groq.usage }) : text;
        continue;
      }
      if (isStream && (usage ?? groq?.usage)) passed += toEvent({ choices: [], usage: usage ?? groq.usage });
      if (passed) yield passed;
      throw errorInReply(fault, source);
    }
    yield passed;
  }
}

function faultOf(document: unknown): unknown {
  const first = Object(Array.isArray(document) ? document[0] : document);
  const [choice] = choicesOf(first);
  const error = first.error || first.x_groq?.error || choice?.error;
  if (error) return { error };
  if (first.object === 'error') return first;
  return choice?.finish_reason === 'error' ? 'The reply ended with an error.' : undefined;
}

/** The official client asks for base64 and decodes whatever comes, but some providers send only numbers. */
export async function* asBase64(pieces: RawReply['pieces']): RawReply['pieces'] {
  for await (const piece of pieces) {
    const document = parseJson(piece);
    const plain = listed(Object(document).data).filter(({ embedding }) => Array.isArray(embedding));
    for (const item of plain) {
      item.embedding = Buffer.from(Float32Array.from(item.embedding as number[]).buffer).toString('base64');
    }
    yield plain.length ? JSON.stringify(document) : piece;
  }
}

/** Prose has about four characters to a token, and figures, JSON and other scripts fewer. */
const usualCharacters = 4;
const mostCharacters = 7;
/** Ollama's smallest default. A prompt that it has cut is left with at least a quarter of this. */
const defaultContext = 4096;

/** The characters that the model should have read. A run of spaces or of one sign may be a single token. */
export function promptLength({ messages, tools = [] }: ChatBody): number {
  const texts = [
    ...messages.map(({ content }) => textOf(content)),
    ...tools.map((tool) => tool.function.description),
  ];
  return texts.join(' ').replace(/\s{2,}|(.)\1{2,}/g, ' ').length;
}

/**
 * Ollama drops the oldest messages of a prompt that is past its context, and answers as if nothing were amiss.
 * Only its count of tokens shows it. Such a reply fails before its end, so that none of its calls is run.
 */
export async function* failIfTruncated(
  { isStream, pieces }: RawReply,
  length: number,
  model: string,
  warn: Warn,
): RawReply['pieces'] {
  for await (const piece of pieces) {
    if (!piece.includes('usage')) {
      yield piece;
      continue;
    }
    const events = isStream ? [...eventsIn(piece)] : [{ data: piece }];
    const read = events.map(({ data }) => usageIn(parseJson(data))?.input).findLast(Boolean) ?? 0;
    if (read >= defaultContext / 4) {
      const cause = `Ollama read ${read} tokens of a prompt of about ${Math.round(length / usualCharacters)}, so the context of ${model} is too small. Start Ollama with OLLAMA_CONTEXT_LENGTH=64000.`;
      if (length / mostCharacters > read)
        throw new ProxyError(400, 'context_length_exceeded', "The prompt is past the model's context.", {
          cause,
        });
      if (read <= defaultContext && length / usualCharacters > defaultContext)
        warn('context_too_small', cause);
    }
    yield piece;
  }
}
