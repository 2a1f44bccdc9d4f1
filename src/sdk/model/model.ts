import type { Json, JsonObject } from '../base/json.js';

/** A message in the Chat Completions format. */
export interface ModelMessage {
  role: 'system' | 'user' | 'assistant' | 'tool';
  /** A list only for a visitor's message with images. */
  content:
    | string
    | null
    | ({ type: 'text'; text: string } | { type: 'image_url'; image_url: { url: string } })[];
  tool_calls?: {
    id: string;
    type: 'function';
    function: { name: string; arguments: string };
    extra_content?: Json;
  }[];
  tool_call_id?: string;
  /** These four carry a reply's reasoning and signatures back to the model, under the names that it used. */
  reasoning_content?: string;
  reasoning?: string;
  reasoning_details?: Json[];
  extra_content?: Json;
}

export type TextMessage = Omit<ModelMessage, 'content'> & { content: string | null };

/** A tool in the Chat Completions format. */
export interface ModelTool {
  type: 'function';
  function: { name: string; description: string; parameters: JsonObject };
}

/** The body of a Chat Completions request. */
export interface ModelRequest {
  model: string;
  messages: ModelMessage[];
  tools?: ModelTool[];
  temperature?: number;
  max_tokens?: number;
}

/** Where replies come from. The default one posts to `endpoint`. */
export interface Model {
  /**
   * Yields Chat Completions chunks. Ending without an error means that the reply is whole.
   * `ids` says which session and run is asking, for your logs.
   */
  stream(
    request: ModelRequest,
    signal: AbortSignal,
    ids?: { sessionId: string; runId: string },
  ): AsyncIterable<Json>;
}
