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
  /** A known provider. Default: recognised from `baseURL`. */
  provider?: ProviderName | undefined;
  /** The URL before `/chat/completions`. Default: the provider's. */
  baseURL?: string | undefined;
  /** The provider's key, if it needs one. */
  apiKey?: string | undefined;
  /**
   * `chat` or `responses`. Default: `responses` for OpenAI, otherwise `chat`.
   *
   * If you leave it out, the proxy switches when the provider asks. Responses requests go with `store: false`, and
   * without `stop`, `seed` or penalties. Reasoning summaries, if `body` asks for them, arrive as `reasoning_content`.
   */
  api?: 'chat' | 'responses' | undefined;
  /**
   * Added to every request.
   *
   * Like the key, their values are removed from replies, unless they name the site or a version, as `X-Title` does.
   */
  headers?: Record<string, string> | undefined;
  /**
   * Fields set on every chat request. `null` removes one.
   *
   * The model, messages, tools, streaming and output cap cannot be set.
   */
  body?: Record<string, unknown> | undefined;
  /** Overrides how requests are fitted. See the `Dialect` type. */
  dialect?: Partial<Dialect> | undefined;
  /** How long the provider may stay silent. Default: 240,000. */
  timeoutMs?: number | undefined;
  /** Replaces the global `fetch`. */
  fetch?: ((request: Request) => Promise<Response>) | undefined;
}

export interface FallbackOptions {
  /** The provider's name for the model. */
  name: string;
  /** Its own provider. It inherits nothing, not even the key. */
  upstream?: UpstreamOptions | undefined;
  /** Fields set on its requests, over `upstream.body`. */
  body?: Record<string, unknown> | undefined;
  /** Of a million tokens, for logs and metrics. */
  price?: Price | undefined;
}

export interface ModelOptions extends FallbackOptions {
  /** Replaces the proxy's cap. */
  maxOutputTokens?: number | undefined;
  /**
   * Answers if this model fails before any output.
   *
   * By default it is on this model's upstream. Lower `timeoutMs` to fall back sooner from silence. Each model gets
   * back only its own reasoning, provided that the client returns `reasoning_details`, as the SDK does.
   */
  fallback?: string | FallbackOptions | undefined;
}
