import { webUrl } from '../option-error.js';
import type { Dialect, ProviderName, UpstreamOptions } from './options.js';

export interface Preset extends Dialect {
  baseURL?: string;
  /** Hosts that give the provider away, with their subdomains. */
  hosts?: readonly string[];
  /** What the provider demands on earlier replies, even those that another model wrote. */
  demands?: 'reasoning' | 'signature';
}

/** An unknown server gets back what it is given, since that is what it wrote. */
const generic: Preset = {
  keyHeader: 'authorization',
  capField: 'max_tokens',
  refusedFields: [],
  reasoningField: 'as-given',
  signatureFields: ['reasoning_details', 'extra_content'],
  callIds: 'any',
  strictTurns: false,
  schemas: 'full',
};

const known: Preset = { ...generic, reasoningField: 'none', signatureFields: [] };

/** docs/proxy/providers.md gives the source of each. */
const presets: Record<ProviderName, Preset> = {
  openai: {
    ...known,
    baseURL: 'https://api.openai.com/v1',
    hosts: ['api.openai.com'],
    capField: 'max_completion_tokens',
    callIds: 'plain',
  },
  azure: {
    ...known,
    hosts: ['openai.azure.com', 'cognitiveservices.azure.com', 'services.ai.azure.com'],
    keyHeader: 'api-key',
    capField: 'max_completion_tokens',
    callIds: 'plain',
  },
  dashscope: {
    ...known,
    baseURL: 'https://dashscope.aliyuncs.com/compatible-mode/v1',
    hosts: ['dashscope.aliyuncs.com', 'dashscope-intl.aliyuncs.com', 'dashscope-us.aliyuncs.com'],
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
    callIds: 'plain',
  },
  openrouter: {
    ...known,
    baseURL: 'https://openrouter.ai/api/v1',
    hosts: ['openrouter.ai'],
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
    callIds: 'nine-characters',
    strictTurns: true,
  },
  ollama: {
    ...known,
    baseURL: 'http://127.0.0.1:11434/v1',
    hosts: ['ollama.com'],
    reasoningField: 'reasoning',
  },
  vllm: { ...known, baseURL: 'http://127.0.0.1:8000/v1', reasoningField: 'as-given', strictTurns: true },
  'llama.cpp': {
    ...known,
    baseURL: 'http://127.0.0.1:8080/v1',
    reasoningField: 'reasoning_content',
    callIds: 'nine-characters',
    strictTurns: true,
  },
};

/** The named preset, or the one that the URL gives away, or the generic one, with the owner's changes. */
export function presetFor({ provider, baseURL, dialect = {} }: UpstreamOptions): Preset {
  const host = `.${webUrl(baseURL)?.hostname}`;
  const preset = provider
    ? presets[provider]
    : Object.values(presets).find(({ hosts }) => hosts?.some((name) => host.endsWith(`.${name}`)));
  const changes = Object.entries(dialect).filter(([, value]) => value !== undefined);
  return { ...(preset ?? generic), ...Object.fromEntries(changes) };
}
