import type { Message, Part, Task } from '@a2a-js/sdk';
import type { Json } from '../../sdk/index.js';

/** What a remote agent's tool returns. */
export interface A2aResult {
  text: string;
  /** What the agent said that is not in `text`. */
  messages?: string[];
  data?: Json[];
  /** A file that was sent as bytes has a `data:` URL. One that is too large, or not on the web, has none. */
  files?: { name: string; mediaType: string; url?: string }[];
  /** Set if the agent no longer knew the conversation, and so saw this task without the earlier ones. */
  contextLost?: true;
}

const list = { type: 'array' };

export const resultSchema = {
  type: 'object',
  properties: { text: { type: 'string' }, messages: list, data: list, files: list },
  required: ['text'],
};

const maxUrlCharacters = 1_400_000;

export const textOf = (parts: Part[] = [], separator = '\n'): string =>
  parts.flatMap(({ content }) => (content?.$case === 'text' ? content.value : [])).join(separator);

export const dataOf = (parts: Part[] = []): Json[] =>
  parts.flatMap(({ content }) => (content?.$case === 'data' ? [content.value] : []));

/** The text parts of one artifact are chunks, and may break in mid-word. */
export const artifactTextOf = ({ artifacts }: Task): string =>
  artifacts.flatMap(({ parts }) => textOf(parts, '') || []).join('\n\n');

/** Some agents send a message for each token. Those show by the spaces at their edges. */
function joinMessages(messages: Message[]): string {
  const texts = messages.flatMap(({ parts }) => textOf(parts) || []);
  return texts.join(texts.some((text) => /^ | $/.test(text)) ? '' : '\n');
}

/**
 * The answer belongs in artifacts, but agents also give it in their closing message, or in earlier ones.
 * Those are in the task's `history`, as `mergeEvent` leaves it.
 */
export function resultOf(task: Task): A2aResult {
  const { artifacts, status, history } = task;
  const closing = status?.message?.parts ?? [];
  const texts = [artifactTextOf(task), textOf(closing), joinMessages(history)];
  const [text = '', ...others] = texts.filter((each) => each.trim());
  const messages = others.filter((other) => other.trim() !== text.trim());
  const parts = [...artifacts, { parts: closing }, ...history].flatMap(({ parts }) => parts);
  const data = dataOf(parts);
  const files = parts.flatMap(({ content, filename: name, mediaType }) => {
    if (content?.$case !== 'url') return [];
    const isKept = /^(https?|data):/i.test(content.value) && content.value.length <= maxUrlCharacters;
    return { name, mediaType, ...(isKept && { url: content.value }) };
  });
  return {
    text,
    ...(messages.length > 0 && { messages }),
    ...(data.length > 0 && { data }),
    ...(files.length > 0 && { files }),
  };
}
