import type { Part, Task } from '@a2a-js/sdk';
import type { Json } from '../../sdk/index.js';

/** What a remote agent's tool returns. */
export interface A2aResult {
  text: string;
  data?: Json[];
  /** A file that was sent as bytes has a `data:` URL. One that is too large, or not on the web, has none. */
  files?: { name: string; mediaType: string; url?: string }[];
  /** Set if the agent no longer knew the conversation, and so saw this task without the earlier ones. */
  contextLost?: true;
}

export const resultSchema = {
  type: 'object',
  properties: { text: { type: 'string' }, data: { type: 'array' }, files: { type: 'array' } },
  required: ['text'],
};

const maxUrlCharacters = 1_400_000;

export const textOf = (parts: Part[] = [], separator = '\n'): string =>
  parts.flatMap(({ content }) => (content?.$case === 'text' ? content.value : [])).join(separator);

export const dataOf = (parts: Part[] = []): Json[] =>
  parts.flatMap(({ content }) => (content?.$case === 'data' ? [content.value] : []));

/** The artifacts are the result. The closing message stands in where they have no text. */
export function resultOf({ artifacts, status, history }: Task): A2aResult {
  const closing = status?.message?.parts ?? history.slice(-1).find(({ role }) => role === agentRole)?.parts;
  const parts = [...artifacts.flatMap((artifact) => artifact.parts), ...(closing ?? [])];
  // The text parts of one artifact are chunks, and may break in mid-word.
  const texts = artifacts.map((artifact) => textOf(artifact.parts, '')).filter(Boolean);
  const data = dataOf(parts);
  const files = parts.flatMap(({ content, filename: name, mediaType }) => {
    if (content?.$case !== 'url') return [];
    const isKept = /^(https?|data):/i.test(content.value) && content.value.length <= maxUrlCharacters;
    return { name, mediaType, ...(isKept && { url: content.value }) };
  });
  return {
    text: texts.join('\n\n') || textOf(closing),
    ...(data.length > 0 && { data }),
    ...(files.length > 0 && { files }),
  };
}

/** `Role.ROLE_AGENT`. This file is loaded before the SDK is. */
const agentRole = 2;
