/** The part of JSON Schema that the prompt and the grammar follow. The SDK validates the rest. */
export interface Schema {
  type?: string | string[];
  description?: string;
  enum?: unknown[];
  const?: unknown;
  anyOf?: Schema[];
  oneOf?: Schema[];
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  format?: string;
  minimum?: number;
  maximum?: number;
}

export interface ChatTool {
  name: string;
  description?: string;
  parameters?: Schema;
}

export interface ChatMessage {
  role: string;
  content?: string | { text?: string }[] | null;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
  tool_call_id?: string;
}

export interface ChatRequest {
  model: string;
  messages: ChatMessage[];
  tools?: { function: ChatTool }[];
  tool_choice?: unknown;
  stream?: boolean;
  temperature?: number;
  max_tokens?: number;
  max_completion_tokens?: number;
}

export const textOf = ({ content }: ChatMessage) =>
  Array.isArray(content) ? content.map((part) => part.text ?? '').join('') : (content ?? '');

export const isPlanTool = ({ name }: ChatTool) => name === 'create_plan' || name === 'revise_plan';
