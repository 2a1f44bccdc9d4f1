import type { Fields } from '../../guards/request-fields.js';

export type Part =
  | { type: 'text'; text: string }
  | { type: 'image_url'; image_url: { url: string; detail?: 'auto' | 'low' | 'high' } };

export interface Call {
  id: string;
  type: 'function';
  function: { name: string; arguments: string };
  extra_content?: unknown;
}

/** A sanitized message. Its role and content have been checked, and its other fields have not. */
export interface Message extends Fields {
  role: 'system' | 'developer' | 'user' | 'assistant' | 'tool';
  content: string | Part[] | null;
  tool_calls?: Call[];
  tool_call_id?: string;
}

export interface Tool {
  type: 'function';
  function: { name: string; description?: string; parameters?: Fields; strict?: boolean };
}

export interface ChatBody extends Fields {
  messages: Message[];
  tools?: Tool[];
  max_tokens: number;
}

export const reasoningFields = [
  'reasoning_content',
  'reasoning',
  'reasoning_details',
  'extra_content',
  'thinking',
];

export const partsOf = (content: Message['content']): Part[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);

export const textOf = (content: Message['content']): string =>
  partsOf(content)
    .flatMap((part) => (part.type === 'text' ? [part.text] : []))
    .join('\n\n');

/** Text where that loses nothing, since many servers take no list. An image or a cache marker needs its part. */
export const joinedIfPlain = (parts: Part[]): string | Part[] =>
  parts.every((part) => part.type === 'text' && Object.keys(part).length === 2) ? textOf(parts) : parts;

/** Adds a system message, which `fitMessages` moves to the front for a provider that needs it there. */
export const withInstruction = (body: ChatBody, content: string): ChatBody => ({
  ...body,
  messages: [...body.messages, { role: 'system', content }],
});
