import { parseArgs } from 'node:util';
import { createProxy } from '../create-proxy.js';
import { OptionError } from '../option-error.js';
import { defaults, type ProxyOptions } from '../options.js';

export const help = `Usage: agent-chat-proxy --base-url <url> --model <name> --origin <origin> --auth anonymous

Serves POST <any path>/chat/completions for <agent-chat>, and keeps the provider's key.
A flag wins over its environment variable. Lists are comma-separated; their flags can also be repeated.

  (no flag)                OPENAI_API_KEY             The provider's key, if it needs one
  --base-url <url>         OPENAI_BASE_URL            The provider, such as https://api.openai.com/v1
  --model <[alias=]name>   OPENAI_MODEL               List of models; one with no alias is "default"
  --origin <origin>        AGENT_CHAT_ORIGINS         List of sites whose pages may call the proxy
  --auth anonymous         AGENT_CHAT_AUTH            Confirms that anyone who reaches the proxy may use it
  --host <address>         AGENT_CHAT_HOST            Default: 127.0.0.1
  --port <number>          PORT                       Default: 8787; 0 takes any free port
  --max-body-bytes <n>     AGENT_CHAT_MAX_BODY_BYTES  Default: ${defaults.maxBodyBytes}
  --timeout-ms <n>         AGENT_CHAT_TIMEOUT_MS      Longest silence of the provider. Default: ${defaults.timeoutMs}
  -h, --help`;

const flags = {
  'base-url': { type: 'string' },
  model: { type: 'string', multiple: true },
  origin: { type: 'string', multiple: true },
  auth: { type: 'string' },
  host: { type: 'string' },
  port: { type: 'string' },
  'max-body-bytes': { type: 'string' },
  'timeout-ms': { type: 'string' },
  help: { type: 'boolean', short: 'h' },
} as const;

/** What the command's user calls each of `createProxy`'s options. */
const spokenNames: Record<string, string> = {
  'upstream.baseURL': '--base-url (OPENAI_BASE_URL)',
  'upstream.apiKey': 'OPENAI_API_KEY',
  'upstream.timeoutMs': '--timeout-ms (AGENT_CHAT_TIMEOUT_MS)',
  models: '--model (OPENAI_MODEL)',
  allowedOrigins: '--origin (AGENT_CHAT_ORIGINS)',
  maxBodyBytes: '--max-body-bytes (AGENT_CHAT_MAX_BODY_BYTES)',
};

export interface Settings {
  host: string;
  port: number;
  proxy: ProxyOptions;
}

const list = (values: string[] | undefined, variable = '') =>
  (values ?? [variable])
    .flatMap((value) => value.split(','))
    .map((value) => value.trim())
    .filter(Boolean);

const amount = (text: string | undefined) => (text ? Number(text) : undefined);

function aliases(entries: string[]): Record<string, string> {
  const models = new Map<string, string>();
  for (const entry of entries) {
    const split = entry.indexOf('=');
    const alias = split > 0 ? entry.slice(0, split) : 'default';
    if (models.has(alias)) throw new OptionError('models', `gives the alias "${alias}" twice.`);
    models.set(alias, entry.slice(split + 1));
  }
  return Object.fromEntries(models);
}

/** Reads and checks the flags and environment. Throws an error whose message is fit to print. */
export function readSettings(args: string[], env: NodeJS.ProcessEnv): Settings | 'help' {
  const { values } = parseArgs({ args, options: flags });
  if (values.help) return 'help';

  const port = amount(values.port ?? env.PORT) ?? 8787;
  if (!Number.isInteger(port) || port < 0 || port > 65_535) {
    throw new Error('--port (PORT) must be a whole number from 0 to 65535.');
  }
  const allowedOrigins = list(values.origin, env.AGENT_CHAT_ORIGINS);
  try {
    const proxy: ProxyOptions = {
      upstream: {
        baseURL: values['base-url'] ?? env.OPENAI_BASE_URL ?? '',
        apiKey: env.OPENAI_API_KEY,
        timeoutMs: amount(values['timeout-ms'] ?? env.AGENT_CHAT_TIMEOUT_MS),
      },
      models: aliases(list(values.model, env.OPENAI_MODEL)),
      allowedOrigins,
      auth: 'anonymous',
      maxBodyBytes: amount(values['max-body-bytes'] ?? env.AGENT_CHAT_MAX_BODY_BYTES),
    };
    createProxy(proxy);
    if (allowedOrigins.length === 0) {
      throw new OptionError('allowedOrigins', 'must name your site, such as https://shop.example.');
    }
    if ((values.auth ?? env.AGENT_CHAT_AUTH) !== 'anonymous') {
      throw new Error(
        '--auth (AGENT_CHAT_AUTH) must be "anonymous", to confirm that anyone who reaches the proxy may spend your model budget. To check sign-ins, mount createProxy in your own server.',
      );
    }
    return { host: values.host || env.AGENT_CHAT_HOST || '127.0.0.1', port, proxy };
  } catch (error) {
    throw error instanceof OptionError ? new Error(`${spokenNames[error.option]} ${error.problem}`) : error;
  }
}
