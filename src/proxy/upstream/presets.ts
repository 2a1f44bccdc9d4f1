import { cacheFields } from '../guards/pin-cache.js';
import { webUrl } from '../option-error.js';
import type { Dialect, ProviderName, UpstreamOptions } from './options.js';

export interface Preset extends Dialect {
  api: 'chat' | 'responses';
  baseURL?: string;
  /** Hosts that give the provider away, with their subdomains. */
  hosts?: readonly string[];
  /** What the provider demands on earlier replies, even those that another model wrote. */
  demands?: 'reasoning' | 'signature';
  /** The cache setting that the proxy adds where the caller gave none. */
  addsToCache?: 'prompt_cache_key' | 'cache_control';
  /** Whether it takes a system message in mid-conversation. Moving one to the front would spoil the cache. */
  takesLaterSystem?: boolean;
  /** Whether its per-minute limit comes as a 429 with `insufficient_quota`. */
  throttlesAsQuota?: boolean;
  /** Whether it cuts a prompt that is too long, and gives no error. */
  cutsPrompts?: boolean;
  /** Whether its grammar holds a call's arguments to one order. */
  ordersArguments?: boolean;
}

/** An unknown server gets back what it is given, since that is what it wrote. */
const generic: Preset = {
  api: 'chat',
  keyHeader: 'authorization',
  capField: 'max_tokens',
  refusedFields: [],
  reasoningField: 'as-given',
  signatureFields: ['reasoning_details', 'extra_content', 'thinking'],
  cacheFields,
  callIds: 'any',
  strictTurns: false,
  schemas: 'full',
};

const known: Preset = { ...generic, reasoningField: 'none', signatureFields: [], cacheFields: [] };

const openai: Preset = {
  ...known,
  capField: 'max_completion_tokens',
  callIds: 'plain',
  cacheFields: cacheFields.filter((name) => name !== 'cache_control'),
  addsToCache: 'prompt_cache_key',
  takesLaterSystem: true,
};

/** docs/proxy/providers.md gives the source of each. */
const presets: Record<ProviderName, Preset> = {
  openai: { ...openai, api: 'responses', baseURL: 'https://api.openai.com/v1', hosts: ['api.openai.com'] },
  azure: {
    ...openai,
    hosts: ['openai.azure.com', 'cognitiveservices.azure.com', 'services.ai.azure.com'],
    keyHeader: 'api-key',
  },
  dashscope: {
    ...known,
    baseURL: 'https://dashscope.aliyuncs.com/compatible-mode/v1',
    hosts: ['dashscope.aliyuncs.com', 'dashscope-intl.aliyuncs.com', 'dashscope-us.aliyuncs.com'],
    cacheFields: ['cache_control'],
    throttlesAsQuota: true,
    reasoningField: 'reasoning_content',
  },
  deepseek: {
    ...known,
    baseURL: 'https://api.deepseek.com',
    hosts: ['api.deepseek.com'],
    reasoningField: 'reasoning_content',
    demands: 'reasoning',
  },
  gemini: {
    ...known,
    baseURL: 'https://generativelanguage.googleapis.com/v1beta/openai',
    hosts: ['generativelanguage.googleapis.com'],
    refusedFields: ['seed', 'frequency_penalty', 'presence_penalty'],
    signatureFields: ['extra_content'],
    schemas: 'portable',
    demands: 'signature',
  },
  anthropic: {
    ...known,
    baseURL: 'https://api.anthropic.com/v1',
    hosts: ['api.anthropic.com'],
    cacheFields: ['cache_control'],
    addsToCache: 'cache_control',
    callIds: 'plain',
  },
  openrouter: {
    ...known,
    baseURL: 'https://openrouter.ai/api/v1',
    hosts: ['openrouter.ai'],
    cacheFields,
    addsToCache: 'cache_control',
    reasoningField: 'reasoning',
    signatureFields: ['reasoning_details'],
  },
  groq: {
    ...known,
    baseURL: 'https://api.groq.com/openai/v1',
    hosts: ['api.groq.com'],
    capField: 'max_completion_tokens',
  },
  mistral: {
    ...known,
    baseURL: 'https://api.mistral.ai/v1',
    hosts: ['api.mistral.ai', 'codestral.mistral.ai'],
    refusedFields: ['stream_options', 'seed', 'messages.name'],
    signatureFields: ['thinking'],
    cacheFields: ['prompt_cache_key'],
    addsToCache: 'prompt_cache_key',
    callIds: 'nine-characters',
    strictTurns: true,
  },
  ollama: {
    ...known,
    baseURL: 'http://127.0.0.1:11434/v1',
    hosts: ['ollama.com'],
    cutsPrompts: true,
    reasoningField: 'reasoning',
  },
  vllm: { ...known, baseURL: 'http://127.0.0.1:8000/v1', reasoningField: 'as-given', strictTurns: true },
  'llama.cpp': {
    ...known,
    baseURL: 'http://127.0.0.1:8080/v1',
    ordersArguments: true,
    reasoningField: 'reasoning_content',
    callIds: 'nine-characters',
    strictTurns: true,
  },
};

/** The named preset, or the one that the URL gives away, or the generic one, with the owner's changes. */
export function presetFor({ provider, baseURL, api, dialect = {} }: UpstreamOptions): Preset {
  const url = webUrl(baseURL);
  const byHost = Object.values(presets).find(({ hosts }) =>
    hosts?.some((name) => `.${url?.hostname}`.endsWith(`.${name}`)),
  );
  const preset = provider
    ? presets[provider]
    : (byHost ?? (url?.port === '11434' ? presets.ollama : generic));
  const changes = Object.entries({ ...dialect, api }).filter(([, value]) => value !== undefined);
  return { ...preset, ...Object.fromEntries(changes) };
}
