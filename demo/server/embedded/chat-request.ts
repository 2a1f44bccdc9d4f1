import type { Prompt } from './engine.js';
import type { FunctionCall, HistoryItem } from './runtime-types.js';

interface ChatMessage {
  role: string;
  content?: string | { text?: string }[] | null;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
  tool_call_id?: string;
}

export interface ChatRequest {
  model: string;
  messages: ChatMessage[];
  tools?: { function: { name: string; description?: string; parameters?: object } }[];
  tool_choice?: unknown;
  stream?: boolean;
  temperature?: number;
  max_tokens?: number;
  max_completion_tokens?: number;
}

/** A Chat Completions request in node-llama-cpp's terms. It throws if the request is not one. */
export function promptOf({ messages, tools = [], tool_choice }: ChatRequest): Prompt {
  const functions = (tool_choice === 'none' ? [] : tools).map(({ function: tool }) => [
    tool.name,
    { description: tool.description, params: tool.parameters ?? { type: 'object', properties: {} } },
  ]);
  return { history: historyOf(messages), functions: Object.fromEntries(functions) };
}

/** The library keeps a call's result with the call, and all that the model does between two user turns as one item. */
function historyOf(messages: ChatMessage[]): HistoryItem[] {
  const history: HistoryItem[] = [];
  const calls = new Map<string | undefined, FunctionCall>();
  function modelTurn() {
    const last = history.at(-1);
    if (last?.type === 'model') return last.response;
    const response: (string | FunctionCall)[] = [];
    history.push({ type: 'model', response });
    return response;
  }

  for (const message of messages) {
    const text = textOf(message);
    if (message.role === 'assistant') {
      const response = modelTurn();
      if (text) response.push(text);
      for (const [index, { id, function: called }] of (message.tool_calls ?? []).entries()) {
        const call: FunctionCall = {
          type: 'functionCall',
          name: called.name,
          params: parsedIfJson(called.arguments),
          result: '',
          startsNewChunk: index === 0,
        };
        calls.set(id, call);
        response.push(call);
      }
    } else if (message.role === 'tool') {
      const call = calls.get(message.tool_call_id);
      if (!call) throw new Error(`No earlier call has the id ${message.tool_call_id}.`);
      call.result = text;
    } else history.push({ type: message.role === 'user' ? 'user' : 'system', text });
  }
  modelTurn();
  return history;
}

const textOf = ({ content }: ChatMessage) =>
  Array.isArray(content) ? content.map((part) => part.text ?? '').join('') : (content ?? '');

/** A call that was cut short stays in the history, so that the model can see what went wrong. */
function parsedIfJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}
