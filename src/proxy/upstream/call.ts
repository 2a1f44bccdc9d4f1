import OpenAI, { APIError } from 'openai';
import { gaveUp, within } from '../../sdk/base/waiting.js';
import { wellFormedJson } from '../../shared/well-formed.js';
import type { Fields, SanitizedRequest } from '../guards/request-fields.js';
import { defaults } from '../options.js';
import { ProxyError } from '../proxy-error.js';
import type { ModelOptions, UpstreamOptions } from './options.js';
import { type Preset, presetFor } from './presets.js';
import { type Redactor, redactor, secretsOf } from './redact.js';
import { faultIn, interrupted, UpstreamError, wrongAddress } from './upstream-error.js';

/** A reply whose headers have arrived, in the provider's own format. */
export interface RawReply {
  isStream: boolean;
  /** The text, free of the key: whole events of a stream, or else the whole body. Throws `ProxyError`. */
  pieces: AsyncGenerator<string, void>;
}

/** A reply whose headers have arrived, in the Chat Completions or embeddings format. */
export interface Reply extends RawReply {
  /** The model that is answering. */
  model: Pick<ModelOptions, 'name' | 'price'>;
}

/** The model that one alias names, with its fallback if it has one. */
export interface Model {
  maxOutputTokens?: number;
  /** Sends one request. Aborting `signal` closes the connection to the provider. Throws `ProxyError`. */
  call(request: SanitizedRequest, signal: AbortSignal): Promise<Reply>;
}

/** One provider, ready to be called. */
export interface Upstream extends Pick<UpstreamOptions, 'api' | 'body'> {
  preset: Preset;
  host: string;
  redact: Redactor;
  /** Posts once. Aborting, or leaving the pieces early, closes the connection. `upstreamError` reads what it throws. */
  send(path: string, body: Fields, signal: AbortSignal): Promise<RawReply>;
}

const maxPieceLength = 16 * 1024 * 1024;
/** With this, the client sends text as it is. */
const jsonHeaders = { 'content-type': 'application/json' };

export function createUpstream(options: UpstreamOptions): Upstream {
  const key = options.apiKey?.trim() ?? '';
  const preset = presetFor(options);
  const client = createClient(options, preset, key);
  const redact = redactor(secretsOf(key, options.headers));
  const { host } = new URL(client.baseURL);
  const timeoutMs = options.timeoutMs ?? defaults.timeoutMs;

  const send: Upstream['send'] = async (path, body, signal) => {
    const controller = new AbortController();
    if (signal.aborted) controller.abort();
    else signal.addEventListener('abort', () => controller.abort(), { once: true });

    /** Only waits for the provider are timed, so a slow reader is never taken for a silent provider. */
    const bounded = async <T>(work: Promise<T>): Promise<T> => {
      const value = await within(work, { timeoutMs });
      if (value !== gaveUp) return value;
      controller.abort();
      throw new ProxyError(
        504,
        'upstream_timeout',
        `The model provider was silent for ${timeoutMs / 1000} s.`,
      );
    };

    const request = { body: wellFormedJson(body), headers: jsonHeaders, signal: controller.signal };
    const response = await bounded(client.post(path, request).asResponse());
    const type = response.headers.get('content-type') ?? '';
    if (!response.body || type.includes('html')) {
      controller.abort();
      const words = response.body ? 'a web page' : 'no body';
      throw new UpstreamError({ status: response.status, words, names: '' }, wrongAddress({ host }, words));
    }
    const reader = response.body.getReader();
    const cancel = () => void reader.cancel().catch(() => {});
    if (controller.signal.aborted) cancel();
    else controller.signal.addEventListener('abort', cancel);

    const isStream = body.stream === true && !type.includes('application/json');

    // Holding back an unfinished event keeps a key that is split across chunks from slipping through.
    async function* pieces() {
      const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
      let held = '';
      let overlap = '';
      try {
        while (true) {
          const { done, value } = await bounded(reader.read().catch(() => Promise.reject(interrupted())));
          if (done) break;
          const text = decoder.decode(value, { stream: true });
          const end = isStream ? endOfLastEvent(overlap + text) - overlap.length : 0;
          overlap = (overlap + text).slice(-2);
          if (end > 0) {
            yield redact.reply(held + text.slice(0, end));
            held = text.slice(end);
          } else held += text;
          if (held.length > maxPieceLength) throw interrupted();
        }
      } finally {
        cancel();
      }
      held += decoder.decode();
      if (held) yield redact.reply(held);
    }
    return { isStream, pieces: pieces() };
  };
  return { api: options.api, body: options.body, preset, host, redact, send };
}

function endOfLastEvent(text: string): number {
  let end = 0;
  for (const match of text.matchAll(/\n\r?\n|\r\r/g)) end = match.index + match[0].length;
  return end;
}

class Client extends OpenAI {
  /** The stock client keeps only `body.error`; providers also send an array, a string or a bare message. */
  protected override makeStatusError(
    status: number,
    body: object,
    text: string | undefined,
    headers: Headers,
  ) {
    return APIError.generate(status, { error: faultIn(body) }, text, headers);
  }
}

/** An `openai` client that never retries, logs, follows a redirect or takes a setting from the environment. */
function createClient(upstream: UpstreamOptions, preset: Preset, key: string): OpenAI {
  const keyHeader = preset.keyHeader.toLowerCase();
  const added = Object.entries(upstream.headers ?? {}).map(([name, value]) => [name.toLowerCase(), value]);
  // These replace the client's own headers, to which it adds some from OPENAI_* variables.
  const headers = {
    'content-type': 'application/json',
    'user-agent': 'agent-chat-proxy',
    ...Object.fromEntries(added),
    ...(key && { [keyHeader]: keyHeader === 'authorization' ? `Bearer ${key}` : key }),
  };
  return new Client({
    baseURL: upstream.baseURL ?? preset.baseURL,
    apiKey: 'sent-by-fetch',
    maxRetries: 0,
    logLevel: 'off',
    // The caller times silence itself, since this timer stops at the reply's headers.
    timeout: 2 ** 31 - 1,
    fetch: (url, init) => {
      const settings: RequestInit = { ...init, headers, redirect: 'manual' };
      return upstream.fetch ? upstream.fetch(new Request(url, settings)) : fetch(url, settings);
    },
  });
}
