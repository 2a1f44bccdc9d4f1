import type { Price } from '../../shared/usage.js';

export const providerNames = [
  'openai',
  'azure',
  'dashscope',
  'deepseek',
  'gemini',
  'anthropic',
  'openrouter',
  'groq',
  'mistral',
  'ollama',
  'vllm',
  'llama.cpp',
] as const;

export type ProviderName = (typeof providerNames)[number];

/** How one provider's requests differ from another's. A preset sets these; change them only where it is wrong. */
export interface Dialect {
  /** The header for the key. Only `authorization` gets the word "Bearer". */
  keyHeader: string;
  /** The one field that carries the output cap. */
  capField: 'max_tokens' | 'max_completion_tokens';
  /** Request fields that are left out, such as `seed`, `stream_options` or `messages.name`. */
  refusedFields: readonly string[];
  /** The field in which earlier reasoning goes back: `as-given` keeps the caller's, `none` leaves it out. */
  reasoningField: 'reasoning_content' | 'reasoning' | 'as-given' | 'none';
  /** The opaque fields of an earlier reply that go back. `thinking` stands for the thinking parts of its content. */
  signatureFields: readonly ('reasoning_details' | 'extra_content' | 'thinking')[];
  /** The cache settings that are sent, such as `cache_control` and `prompt_cache_key`. An empty list sends none. */
  cacheFields: readonly string[];
  /** Call ids of any other form are replaced. `plain` is up to 40 letters, digits, `_` and `-`. */
  callIds: 'any' | 'plain' | 'nine-characters';
  /** Whether user and assistant must take turns, with no user message right after a tool's. */
  strictTurns: boolean;
  /** `portable` rewrites JSON Schemas to the keywords that every provider takes. */
  schemas: 'full' | 'portable';
}

export interface UpstreamOptions {
  /** A preset. Default: the one whose host is in `baseURL`, or else a generic dialect. */
  provider?: ProviderName | undefined;
  /** The URL that `/chat/completions` is added to. Default: the preset's. */
  baseURL?: string | undefined;
  /** Leave it out for a server that needs no key. */
  apiKey?: string | undefined;
  /** The provider's API. Default: Responses for OpenAI, else Chat Completions, and the other if the provider asks. */
  api?: 'chat' | 'responses' | undefined;
  /** Added to every request. Their values are kept from the browser, like the key. */
  headers?: Record<string, string> | undefined;
  /** Added to every chat request, over the browser's fields. `null` removes a field. */
  body?: Record<string, unknown> | undefined;
  /** Changes to the preset. */
  dialect?: Partial<Dialect> | undefined;
  /** How long the provider may stay silent, before or within a reply. Default: 4 minutes. */
  timeoutMs?: number | undefined;
  /** Sends the request in place of the global `fetch`, such as to a model in the same process. */
  fetch?: ((request: Request) => Promise<Response>) | undefined;
}

export interface FallbackOptions {
  /** The provider's name for the model. */
  name: string;
  /** In place of the usual upstream. Nothing is inherited from that one, least of all its key. */
  upstream?: UpstreamOptions | undefined;
  /** Added to every request for this model, over the upstream's `body`. */
  body?: Record<string, unknown> | undefined;
  /** For the cost in logs and metrics. */
  price?: Price | undefined;
}

export interface ModelOptions extends FallbackOptions {
  /** In place of the proxy's `maxOutputTokens`. */
  maxOutputTokens?: number | undefined;
  /** Answers when this model fails before any output. By default it is on this model's upstream. */
  fallback?: string | FallbackOptions | undefined;
}
