import type { Dialect } from '../options.js';
import type { Message } from './message.js';

const forms = { any: /./s, plain: /^[\w-]{1,40}$/, 'nine-characters': /^[A-Za-z0-9]{9}$/ };

/**
 * Replaces, in calls and their results alike, each id that the provider would refuse. A new id depends only on
 * the messages before it, so that it stays the same as the conversation grows and the prompt cache holds.
 */
export function fitCallIds(messages: Message[], rule: Dialect['callIds']): Message[] {
  const used = new Set<string>();
  let count = 0;
  let awaited = new Map<unknown, string[]>();

  function fitId(given: unknown): string {
    let id = typeof given === 'string' ? given : '';
    while (!forms[rule].test(id) || (rule !== 'any' && used.has(id))) {
      id = `call${(count++).toString(36).padStart(5, '0')}`;
    }
    used.add(id);
    return id;
  }

  return messages.map((message) => {
    if (message.role === 'tool') {
      const given = message.tool_call_id;
      return { ...message, tool_call_id: awaited.get(given || '')?.shift() ?? fitId(given) };
    }
    if (!message.tool_calls) return message;
    awaited = new Map();
    const calls = message.tool_calls.map((call) => {
      const id = fitId(call.id);
      const ids = awaited.get(call.id || '') ?? [];
      awaited.set(call.id || '', ids);
      ids.push(id);
      return { ...call, id };
    });
    return { ...message, tool_calls: calls };
  });
}
