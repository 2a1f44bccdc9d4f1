import OpenAI, { APIError } from 'openai';
import type { UpstreamOptions } from './options.js';
import type { Preset } from './presets.js';
import { faultIn } from './upstream-error.js';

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
export function createClient(upstream: UpstreamOptions, preset: Preset, key: string): OpenAI {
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
