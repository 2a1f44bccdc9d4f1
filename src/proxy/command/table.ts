import { defaults } from '../options.js';
import { aliases, database, file, json, limit, list, number, prices, type Read } from './values.js';

/** One setting of the command. Flags, variables, `--help` and errors are all made from these. */
export interface Row {
  /** A secret has none, since anyone on the machine can read a command line. */
  flag?: string;
  variable: string;
  /** What `--help` shows after the flag. One that ends in `,...` is a list, whose flag can be repeated. */
  value?: string;
  /** Where the value goes: among the config file's settings, or under `extra` if it has no place there. */
  path: string;
  read?: Read;
  /** Its flag may stand alone. Its value may hold a secret, so its variable has a `_FILE` form too. */
  isSwitch?: boolean;
  about: string;
}

export const serverDefaults = {
  host: '127.0.0.1',
  port: 8787,
  metricsHost: '127.0.0.1',
  logLevel: 'info' as 'info' | 'warn' | 'error',
  idleTimeoutMs: 620_000,
  shutdownDelayMs: 0,
  shutdownGraceMs: 25_000,
};

/** `usage` is the flag, its value and, unless it is made from the flag, its variable. */
function row(usage: string, path: string, about: string, read?: Read): Row {
  const [flag = '', value, variable = `AGENT_CHAT_${flag.toUpperCase().replaceAll('-', '_')}`] =
    usage.split(' ');
  return { flag, value, variable, path, about, read };
}

function secret(variable: string, path: string, about: string, read?: Read): Row {
  return { variable, path, about, read };
}

/** A number, whose default is added to its description. */
const amount = (flag: string, path: string, about: string, usual: number): Row =>
  row(`${flag} n`, path, `${about} Default: ${usual}`, number);

function server(usage: string, key: keyof typeof serverDefaults, about: string): Row {
  const usual = serverDefaults[key];
  const read = typeof usual === 'number' ? number : undefined;
  return row(usage, `server.${key}`, `${about} Default: ${usual}`, read);
}

function limits(scope: string, whom: string, usual: Record<string, number | string>): Row[] {
  return ['requestsPerMinute', 'concurrentStreams', 'tokensPerDay'].map((name) => {
    const flag = `${scope}-${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
    const about = `For ${whom}. Default: ${usual[name] ?? 'none'}`;
    return row(`${flag} n|none`, `limits.${scope}.${name}`, about, limit);
  });
}

const sections: Record<string, Row[]> = {
  Provider: [
    row('provider name', 'upstream.provider', 'A preset, such as openai, azure, gemini or ollama'),
    row('base-url url OPENAI_BASE_URL', 'upstream.baseURL', "The provider's URL. Default: the preset's"),
    secret('OPENAI_API_KEY', 'upstream.apiKey', "The provider's key, if it needs one"),
    row('api chat|responses', 'upstream.api', "The provider's API. Default: the preset's"),
    amount('timeout-ms', 'upstream.timeoutMs', "The provider's longest silence.", defaults.timeoutMs),
  ],
  Models: [
    row(
      'model [alias=]name,... OPENAI_MODEL',
      'models',
      'Required. A name alone has the alias "default"',
      aliases,
    ),
    row(
      'fallback [alias=]name,...',
      'extra.fallbacks',
      "Answers when the alias's model fails before any output",
      aliases,
    ),
    row('embedding-model [alias=]name,...', 'embeddingModels', 'Turns on POST /embeddings', aliases),
    row(
      'price name=input/output[/cached[/write]],...',
      'extra.prices',
      "Of a million tokens, by the provider's name for the model",
      prices,
    ),
    row('system-prompt text', 'systemPrompt', "Put ahead of the browser's system prompt"),
    row('system-prompt-file path', 'systemPrompt', 'The same, from a file', file),
    amount('max-output-tokens', 'maxOutputTokens', 'Of one reply.', defaults.maxOutputTokens),
  ],
  Callers: [
    row(
      'origin origin,... AGENT_CHAT_ORIGINS',
      'allowedOrigins',
      'Required. The sites whose pages may call the proxy',
      list,
    ),
    row('auth kind,...', 'extra.kinds', 'Required. Any of anonymous, jwt, api-keys and module', list),
    secret('AGENT_CHAT_JWT_SECRET', 'extra.jwt.secret', 'For jwt: a shared secret of at least 32 bytes'),
    row('jwt-public-key-file path', 'extra.jwt.publicKey', 'For jwt: or a public key in PEM form', file),
    row('jwks-url url', 'extra.jwt.jwksUrl', "For jwt: or your identity provider's keys"),
    row('jwt-audience text', 'extra.jwt.audience', 'Required for jwt: what aud must include'),
    row('jwt-issuer text', 'extra.jwt.issuer', 'What iss must be. Required with --jwks-url'),
    row('jwt-user-claim name', 'extra.jwt.userClaim', 'Default: sub'),
    row('jwt-tenant-claim name', 'extra.jwt.tenantClaim', 'Default: tenant, where a token has it'),
    secret(
      'AGENT_CHAT_API_KEYS',
      'extra.apiKeys',
      'For api-keys: a JSON list of { "key", "user", "tenant" }',
      json,
    ),
    secret(
      'AGENT_CHAT_CHECK_TOKEN',
      'extra.sampleToken',
      'For --check: a token or key to try against --auth',
    ),
    row('auth-module path', 'extra.module', 'For module: a file whose default export checks each Request'),
    row(
      'trusted-proxy range,... AGENT_CHAT_TRUSTED_PROXIES',
      'trustedProxies',
      'The load balancers whose X-Forwarded-For counts',
      list,
    ),
  ],
  Limits: [
    ...limits('user', 'each user, or else each address', defaults.user),
    ...limits('tenant', 'each tenant', {}),
    ...limits('total', 'everyone together', defaults.total),
    amount('max-body-bytes', 'maxBodyBytes', 'Of one request.', defaults.maxBodyBytes),
    secret(
      'AGENT_CHAT_REDIS_URL',
      'redis.url',
      'Shares the counters between replicas. Needs the ioredis package',
    ),
    row(
      'redis-key-prefix text',
      'redis.keyPrefix',
      'Replicas with the same one share counters. Default: agent-chat',
    ),
    row('redis-when-down refuse|count-locally', 'redis.whenDown', 'What new requests get. Default: refuse'),
  ],
  Sessions: [
    {
      ...row(
        'sessions path|url',
        'sessions.database',
        'Keeps conversations in a SQLite file or at a postgres:// URL, and needs better-sqlite3 or pg.\n      Alone, or as "true": agent-chat-sessions.db. Put a URL with a password in the variable',
        database,
      ),
      isSwitch: true,
    },
    row(
      'staff-module path',
      'extra.staffModule',
      "A file whose default export returns true for a caller who may read their tenant's conversations",
    ),
  ],
  Server: [
    row(
      'config path',
      'extra.config',
      "A JSON file of createProxy's options, with redis.url, sessions.limits and server",
    ),
    server('host address', 'host', 'Use 0.0.0.0 in a container.'),
    server('port n PORT', 'port', '0 takes any free port.'),
    row('widget-path path', 'server.widgetPath', "Serves the widget's files under it, such as /agent-chat"),
    row('metrics-port n', 'server.metricsPort', 'Serves Prometheus metrics there, at /metrics', number),
    server('metrics-host address', 'metricsHost', 'Keep it private.'),
    server('log-level info|warn|error', 'logLevel', 'Refusals are warn, and failures error.'),
    amount('keep-alive-ms', 'keepAliveMs', 'Between comments on a silent stream.', defaults.keepAliveMs),
    server('idle-timeout-ms n', 'idleTimeoutMs', "Keep it above your load balancer's."),
    server('shutdown-delay-ms n', 'shutdownDelayMs', 'How long to go on serving once /ready fails.'),
    server('shutdown-grace-ms n', 'shutdownGraceMs', 'How long open streams then get to finish.'),
  ],
};

export const rows = Object.values(sections).flat();

export const isList = ({ value }: Row) => Boolean(value?.endsWith(',...'));

/** What the command's user calls a setting. */
export const nameOf = ({ flag, variable }: Row) => (flag ? `--${flag} (${variable})` : variable);

const introduction = `Usage: agent-chat-proxy --provider <name> --model <name> --origin <origin> --auth <kind>

Serves POST <any path>/chat/completions for <agent-chat>, and keeps the provider's key.
GET /health and /ready are for your orchestrator. Logs are JSON lines on standard output.
Add --check to learn first whether the settings work, and what to change.

A flag wins over its variable, and both win over the config file. Lists are comma-separated,
and their flags can be repeated. A secret has no flag: set its variable, or name a file that
holds it in the same variable with _FILE added.`;

function describe({ flag, value, variable, about, isSwitch }: Row): string {
  const usage = flag ? `--${flag} ${isSwitch ? `[${value}]` : `<${value}>`}` : '(secret)';
  return `  ${usage.padEnd(44)} ${variable}\n      ${about}`;
}

export const help = [
  introduction,
  ...Object.entries(sections).map(([title, rows]) => `${title}:\n${rows.map(describe).join('\n')}`),
  '  --check\n      Tries the settings, with a real tool call to each model, and exits. It opens no port',
  '  -h, --help',
].join('\n\n');
