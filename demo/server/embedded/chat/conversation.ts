import { type ChatMessage, type ChatRequest, type ChatTool, textOf } from './request.js';

export interface Call {
  name: string;
  arguments: unknown;
}

export type Entry =
  | { role: 'user'; text: string }
  | { role: 'assistant'; text: string; calls: Call[] }
  | { role: 'tool'; call: Call | undefined; result: unknown };

/** A request taken apart, with the SDK's status block split from the last message. */
export interface Conversation {
  system: string;
  tools: ChatTool[];
  entries: Entry[];
  /** The date and the page, which seldom change between calls. */
  setting: string;
  /** The rest of the status block, which changes with every call. */
  progress: string;
}

export interface StepReport {
  id: string;
  status: string;
  result?: unknown;
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

export function readConversation({
  messages,
  tools = [],
}: Pick<ChatRequest, 'messages' | 'tools'>): Conversation {
  const lastText = textOf(messages.at(-1) as ChatMessage);
  const [, last = lastText, status = ''] = lastText.match(/^(.*)\n\n<status>\n(.*)\n<\/status>$/s) ?? [];
  const isSetting = (line: string) => /^(Today|Page): /.test(line);
  const lines = status.split('\n');

  const system: string[] = [];
  const entries: Entry[] = [];
  const callsById = new Map<string | undefined, Call>();
  for (const message of messages) {
    const text = message === messages.at(-1) ? last : textOf(message);
    if (message.role === 'system' || message.role === 'developer') system.push(text);
    else if (message.role === 'tool') {
      entries.push({ role: 'tool', call: callsById.get(message.tool_call_id), result: parsed(text) });
    } else if (message.role === 'assistant') {
      const calls = (message.tool_calls ?? []).map(({ id, function: { name, arguments: args } }) => {
        const call = { name, arguments: parsed(args) };
        callsById.set(id, call);
        return call;
      });
      entries.push({ role: 'assistant', text, calls });
    } else entries.push({ role: 'user', text });
  }
  return {
    system: system.join('\n\n'),
    tools: tools.map((tool) => tool.function),
    entries,
    setting: lines.filter(isSetting).join('\n'),
    progress: lines.filter((line) => !isSetting(line)).join('\n'),
  };
}

/** The steps that a plan tool's result reports on. Any other entry has none. */
export function reportedSteps(entry: Entry | undefined): StepReport[] {
  if (entry?.role !== 'tool' || !/^(create|revise)_plan$/.test(entry.call?.name ?? '')) return [];
  const { steps } = Object(entry.result);
  return Array.isArray(steps) ? steps : [];
}

/** The latest thing that the user said, and all that has happened since. */
export function currentExchange({ entries }: Conversation): { request: string; since: Entry[] } {
  const index = entries.findLastIndex(({ role }) => role === 'user');
  const entry = entries[index];
  return { request: entry?.role === 'user' ? entry.text : '', since: entries.slice(index + 1) };
}
