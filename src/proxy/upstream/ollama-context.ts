import { parseJson } from '../../sdk/base/json.js';
import { usageIn } from '../../shared/usage.js';
import { ProxyError } from '../proxy-error.js';
import type { Warn } from '../warnings.js';
import type { Answer } from './call.js';
import { eventsIn } from './events.js';
import { type ChatBody, textOf } from './requests/message.js';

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
export async function* unlessCut(
  { isStream, pieces }: Answer,
  length: number,
  model: string,
  warn: Warn,
): Answer['pieces'] {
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
