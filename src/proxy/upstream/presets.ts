import { cacheFields } from '../guards/sanitize.js';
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

/** Only llama.cpp is tested against a real server. The others follow the sources named, but for what is marked unconfirmed. */
const presets: Record<ProviderName, Preset> = {
  // The types of the `openai` package. Unconfirmed: the form of call ids, and that a reasoning item needs no id
  // (reported in https://github.com/NousResearch/hermes-agent/pull/10217).
  openai: { ...openai, api: 'responses', baseURL: 'https://api.openai.com/v1', hosts: ['api.openai.com'] },
  // https://learn.microsoft.com/en-us/azure/foundry/openai/api-version-lifecycle, and the `openai` package's Azure
  // client for the header. Unconfirmed: the last two hosts.
  azure: {
    ...openai,
    hosts: ['openai.azure.com', 'cognitiveservices.azure.com', 'services.ai.azure.com'],
    keyHeader: 'api-key',
  },
  // https://alibabacloud.com/help/en/model-studio/compatibility-of-openai-with-dashscope and /deep-thinking.
  // Unconfirmed: the cap field, whether it bounds thinking, and reasoning sent back.
  dashscope: {
    ...known,
    baseURL: 'https://dashscope.aliyuncs.com/compatible-mode/v1',
    hosts: ['dashscope.aliyuncs.com', 'dashscope-intl.aliyuncs.com', 'dashscope-us.aliyuncs.com'],
    cacheFields: ['cache_control'],
    throttlesAsQuota: true,
    reasoningField: 'reasoning_content',
  },
  // https://api-docs.deepseek.com/guides/thinking_mode. From other clients and reports: the base URL, the cap field,
  // the demand for earlier reasoning, and that a space meets it.
  deepseek: {
    ...known,
    baseURL: 'https://api.deepseek.com',
    hosts: ['api.deepseek.com'],
    reasoningField: 'reasoning_content',
    demands: 'reasoning',
  },
  // A copy of https://ai.google.dev/gemini-api/docs/thought-signatures, and refusals quoted in
  // https://github.com/Vali-98/ChatterUI/issues/227. Unconfirmed: the cap field, and the need for portable schemas.
  gemini: {
    ...known,
    baseURL: 'https://generativelanguage.googleapis.com/v1beta/openai',
    hosts: ['generativelanguage.googleapis.com'],
    refusedFields: ['seed', 'frequency_penalty', 'presence_penalty'],
    signatureFields: ['extra_content'],
    schemas: 'portable',
    demands: 'signature',
  },
  // https://platform.claude.com/docs/en/api/openai-sdk, which offers this endpoint for trials, and ignores `strict` and
  // `response_format`. Unconfirmed: the form of call ids, and whether it heeds cache markers.
  anthropic: {
    ...known,
    baseURL: 'https://api.anthropic.com/v1',
    hosts: ['api.anthropic.com'],
    cacheFields: ['cache_control'],
    addsToCache: 'cache_control',
    callIds: 'plain',
  },
  // https://openrouter.ai/docs/use-cases/reasoning-tokens and /usage-accounting, and its provider package for
  // `reasoning_details`. Unconfirmed: the cap field.
  openrouter: {
    ...known,
    baseURL: 'https://openrouter.ai/api/v1',
    hosts: ['openrouter.ai'],
    cacheFields,
    addsToCache: 'cache_control',
    reasoningField: 'reasoning',
    signatureFields: ['reasoning_details'],
  },
  // groq/groq-typescript at 01b6476, src/resources/chat/completions.ts. Unconfirmed: that it takes `stream_options`.
  groq: {
    ...known,
    baseURL: 'https://api.groq.com/openai/v1',
    hosts: ['api.groq.com'],
    capField: 'max_completion_tokens',
  },
  // mistralai/client-ts at 0ac0c21, src/models/components/chatcompletionstreamrequest.ts. Ids and turns are from
  // reports. Unconfirmed: a message's `name`, and that usage comes unasked.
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
  // https://docs.ollama.com/api/openai-compatibility. Unconfirmed: the `reasoning` field.
  ollama: {
    ...known,
    baseURL: 'http://127.0.0.1:11434/v1',
    hosts: ['ollama.com'],
    cutsPrompts: true,
    reasoningField: 'reasoning',
  },
  // https://docs.vllm.ai/en/v0.8.1/serving/openai_compatible_server.html. Unconfirmed: the cap and reasoning fields.
  vllm: { ...known, baseURL: 'http://127.0.0.1:8000/v1', reasoningField: 'as-given', strictTurns: true },
  // `npm run test:full` runs llama-server with DistilGPT2 and a dictated call, which shows the protocol and nothing of
  // quality. Unconfirmed: reasoning, which that model lacks.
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
