// The changes that the proxy and the SDK both make to a request that a provider refuses.

interface WithCalls {
  role: string;
  tool_calls?: { id: string }[];
  tool_call_id?: string;
}

/** A refusal that offers to take tools if reasoning is turned off. */
export const offersNoReasoning = /reasoning_effort to \W?none/;

/** A copy with only the named fields. Providers differ on `null`, so it counts as absent. */
export function pick<Value>(fields: Record<string, Value>, names: readonly string[]): Record<string, Value> {
  return Object.fromEntries(names.flatMap((name) => (fields[name] == null ? [] : [[name, fields[name]]])));
}

export function without<Given extends object>(fields: Given, names: readonly string[]): Given {
  return Object.fromEntries(Object.entries(fields).filter(([name]) => !names.includes(name))) as Given;
}

/** A copy of a message with none of the named fields, on itself or on its calls. */
export function stripped<Message extends WithCalls>(message: Message, names: readonly string[]): Message {
  const calls = message.tool_calls?.map((call) => without(call, names));
  return { ...without(message, names), ...(calls && { tool_calls: calls }) };
}

const idForms = { any: /./s, plain: /^[\w-]{1,40}$/, 'nine-characters': /^[A-Za-z0-9]{9}$/ };

/**
 * Replaces, in calls and their results alike, each id that the provider would refuse. A new id depends only on
 * the messages before it, so that it stays the same as the conversation grows and the prompt cache holds.
 */
export function fitCallIds<Message extends WithCalls>(
  messages: Message[],
  rule: keyof typeof idForms,
): Message[] {
  const used = new Set<string>();
  let count = 0;
  let awaited = new Map<unknown, string[]>();

  function fitId(given: unknown): string {
    let id = typeof given === 'string' ? given : '';
    while (!idForms[rule].test(id) || (rule !== 'any' && used.has(id))) {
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
