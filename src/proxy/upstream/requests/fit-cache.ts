import { createHash } from 'node:crypto';
import { without } from '../../../shared/repair-request.js';
import { cacheFields } from '../../guards/pin-cache.js';
import type { Preset } from '../presets.js';
import { type ChatBody, partsOf } from './message.js';

const marker = { cache_control: { type: 'ephemeral' } };

/** Leaves out the cache settings that a provider does not take, wherever they are. */
export function withoutCacheSettings(body: ChatBody, preset: Preset): ChatBody {
  const refused = cacheFields.filter((name) => !preset.cacheFields.includes(name));
  const strip = <Given extends object>(fields: Given) => without(fields, refused);
  return {
    ...strip(body),
    messages: body.messages.map(({ content, ...message }) => ({
      ...strip(message),
      content: Array.isArray(content) ? content.map(strip) : content,
    })),
    ...(body.tools && { tools: body.tools.map(strip) }),
  };
}

/**
 * Adds the key or the markers without which a provider caches badly or not at all, unless the caller gave its own.
 * They depend only on the start of a conversation, so that each request stays a prefix of the next.
 */
export function withCacheSettings(body: ChatBody, preset: Preset, model: string): ChatBody {
  const { messages, tools = [] } = body;
  const adds = (field: string) => preset.addsToCache === field && preset.cacheFields.includes(field);
  if (adds('prompt_cache_key') && !body.prompt_cache_key) {
    const start = messages.slice(0, messages[0]?.role === 'system' ? 2 : 1);
    return {
      ...body,
      prompt_cache_key: createHash('sha256').update(JSON.stringify(start)).digest('hex').slice(0, 32),
    };
  }
  if (!adds('cache_control') || !/claude|qwen/i.test(model)) return body;
  const holders = [body, ...tools, ...messages, ...messages.flatMap(({ content }) => partsOf(content))];
  if (holders.some((holder) => Object(holder).cache_control)) return body;

  // The system prompt's marker serves every visitor. Claude moves the request's own along with the conversation.
  const marked = messages.map(({ content: text, ...message }, at) => ({
    ...message,
    content:
      !at && message.role === 'system' && typeof text === 'string'
        ? [{ type: 'text' as const, text, ...marker }]
        : text,
  }));
  return { ...body, messages: marked, ...(/claude/i.test(model) && marker) };
}
