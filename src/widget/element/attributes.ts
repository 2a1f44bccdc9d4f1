import type { PropertyValues } from 'lit';
import { ignore } from '../ignore.js';
import type { AgentChatProperties } from './agent-chat-properties.js';

/** Reads a limit. What is no number stays text, for the agent to refuse: a mistyped limit must not pass for none. */
export function count(text: string | null): number | string | undefined {
  if (text === null) return undefined;
  return /^\s*(\d+|Infinity)\s*$/.test(text) ? Number(text) : text;
}

/** Reads the named attribute as JSON. */
export const json = (name: string) => (text: string | null) => {
  try {
    return text ? JSON.parse(text) : undefined;
  } catch (error) {
    return ignore(`the ${name} attribute is not JSON (${error})`, undefined);
  }
};

/** The words of a list such as `image-origins`. An array does as well. */
export const wordsOf = (list: unknown): string[] => String(list ?? '').match(/[^\s,]+/g) ?? [];

export const isTextList = (list: unknown): list is string[] =>
  Array.isArray(list) && list.every((item) => typeof item === 'string');

const choices = {
  mode: ['inline', 'floating', 'docked'],
  theme: ['auto', 'light', 'dark'],
  attachments: ['text', 'image', 'none'],
};

/** Reports the changed settings of the panel's look that make no sense. The agent checks its own. */
export function reportMistakes(element: AgentChatProperties, changed: PropertyValues) {
  for (const name of ['mode', 'theme', 'attachments'] as const) {
    if (!changed.has(name) || !element[name]) continue;
    for (const word of name === 'attachments' ? wordsOf(element[name]) : [element[name]]) {
      if (choices[name].includes(word)) continue;
      ignore(`${name} "${word}" is not one of ${choices[name].join(', ')}`, undefined);
    }
  }
  for (const origin of changed.has('imageOrigins') ? wordsOf(element.imageOrigins) : []) {
    if (!/^https?:\/\/[^*]+$/i.test(origin)) {
      ignore(`image-origins "${origin}" is not an origin such as https://cdn.example`, undefined);
    }
  }
  if (changed.has('starters') && !isTextList(element.starters ?? [])) {
    ignore('starters must be a list of texts', undefined);
  }
}
