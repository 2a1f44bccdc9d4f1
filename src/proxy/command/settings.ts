import { dirname, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import * as z from 'zod/mini';
import { isObject } from '../../sdk/base/json.js';
import type { SessionServerOptions } from '../../server/index.js';
import { createProxy } from '../create-proxy.js';
import type { Fields } from '../guards/request-fields.js';
import { amount, check, checkedElsewhere, group, must, OptionError, text } from '../option-error.js';
import type { ProxyOptions, RedisOptions } from '../options.js';
import { type AuthSettings, readAuth, readStaff } from './callers.js';
import { isList, nameOf, type Row, rows, serverDefaults } from './table.js';
import { CommandError, file, json } from './values.js';

export interface Settings {
  server: typeof serverDefaults & { widgetPath?: string; metricsPort?: number };
  redis?: (Omit<RedisOptions, 'client'> & { url: string }) | undefined;
  sessions?: Pick<SessionServerOptions, 'database' | 'limits' | 'staff'> | undefined;
  proxy: ProxyOptions;
  /** For `--check`. */
  sampleToken?: string;
  /** Rewrites a cause for the command's user: each option in backticks becomes its flag and variable. */
  inFlags(cause: string): string;
  /** The same for a setting that is refused only when it is first used. */
  asCommandError(error: OptionError): CommandError;
}

interface Extra extends AuthSettings {
  fallbacks?: Record<string, string>;
  prices?: Record<string, unknown>;
  sampleToken?: string;
}

const upTo = (most: number) =>
  must<number>(
    `be a whole number from 0 to ${most}.`,
    (value) => Number.isInteger(value) && value >= 0 && value <= most,
  );

const serverSchema = group({
  host: text,
  port: upTo(65_535),
  widgetPath: z.optional(
    must(
      'be a path, such as /agent-chat.',
      (path) => typeof path === 'string' && /^(\/[\w-]+)+\/?$|^\/$/.test(path),
    ),
  ),
  metricsHost: text,
  metricsPort: z.optional(upTo(65_535)),
  logLevel: z.enum(['info', 'warn', 'error'], 'must be info, warn or error.'),
  idleTimeoutMs: amount,
  shutdownDelayMs: upTo(3_600_000),
  shutdownGraceMs: upTo(3_600_000),
});

const redisSchema = group({
  url: must<string>(
    'be a redis:// or rediss:// URL.',
    (url) => /^rediss?:\/\/[^/]/.test(url) && URL.canParse(url),
  ),
  keyPrefix: z.optional(text),
  whenDown: z.optional(z.enum(['refuse', 'count-locally'], 'must be refuse or count-locally.')),
});

/** Reads and checks the flags, the environment and the config file. Throws `CommandError`. */
export async function readSettings(args: string[], env: NodeJS.ProcessEnv): Promise<Settings> {
  const given = readGiven(args, env);
  const configPath = [...given].find(([{ flag }]) => flag === 'config')?.[1];
  const tree: Fields = { upstream: {}, ...(configPath ? readConfigFile(String(configPath), env) : {}) };
  for (const [{ path }, value] of given) place(tree, path, value);

  const { server: givenServer, redis, sessions, extra: givenExtra, ...options } = tree;
  const extra: Extra = Object(givenExtra);
  const server = { ...serverDefaults, ...Object(givenServer) };
  const proxy = { ...options, auth: await readAuth(extra, options.auth) } as ProxyOptions;
  try {
    check('server', serverSchema, server);
    check('redis', z.optional(redisSchema), redis);
    check('sessions', z.optional(group({ database: checkedElsewhere, limits: checkedElsewhere })), sessions);
    createProxy(proxy);
    if (!proxy.allowedOrigins.length) {
      throw new OptionError('allowedOrigins', 'must name your site, such as https://shop.example.');
    }
    addToModels(proxy, extra);
    createProxy(proxy);
  } catch (error) {
    throw error instanceof OptionError ? asCommandError(error, given, Boolean(configPath)) : error;
  }
  const staff = await readStaff(extra, proxy.auth, Boolean(sessions));
  const inFlags = (cause: string) =>
    cause.replace(/`([\w.-]+)`/g, (quoted, option) => {
      const row = rowOf(option);
      // The config file spells a setting as the option does.
      return row && (given.has(row) || !configPath) ? nameOf(row) : quoted;
    });
  return {
    server,
    redis: redis as Settings['redis'],
    sessions: sessions ? { ...sessions, staff } : undefined,
    proxy,
    sampleToken: extra.sampleToken,
    inFlags,
    asCommandError: (error) => asCommandError(error, given, Boolean(configPath)),
  };
}

function rowOf(option: string): Row | undefined {
  const path = option
    .replace(/^auth$/, 'extra.module')
    .replace(/^auth\./, 'extra.')
    .replace(/^database$/, 'sessions.database')
    .replace(/^staff$/, 'extra.staffModule')
    .replace(/^models\.[^.]+\.fallback(\.name)?$/, 'extra.fallbacks')
    .replace(/^(models|embeddingModels)\.[^.]+(\.name)?$/, '$1');
  return rows.find((row) => row.path === path);
}

function place(tree: Fields, path: string, value: unknown): void {
  const [key = '', ...rest] = path.split('.');
  if (rest.length && !isObject(tree[key])) tree[key] = {};
  if (rest.length) place(tree[key] as Fields, rest.join('.'), value);
  else tree[key] = value ?? tree[key];
}

function addToModels(
  { models, embeddingModels = {} }: ProxyOptions,
  { fallbacks = {}, prices = {} }: Extra,
): void {
  const spelt = (model: unknown): Fields => (isObject(model) ? model : { name: model });
  for (const [alias, fallback] of Object.entries(fallbacks)) {
    if (!Object.hasOwn(models, alias))
      throw new OptionError('extra.fallbacks', `names "${alias}", which is not an alias.`);
    Object.assign(models, { [alias]: { ...spelt(models[alias]), fallback } });
  }
  const unused = new Set(Object.keys(prices));
  const priced = (given: unknown): Fields => {
    const model = spelt(given);
    const name = String(model.name);
    unused.delete(name);
    if (model.fallback) model.fallback = priced(model.fallback);
    return Object.hasOwn(prices, name) ? { ...model, price: prices[name] } : model;
  };
  for (const aliases of [models, embeddingModels] as Fields[]) {
    for (const alias of Object.keys(aliases)) aliases[alias] = priced(aliases[alias]);
  }
  const [stray] = unused;
  if (stray)
    throw new OptionError(
      'extra.prices',
      `names "${stray}", which is not the provider's name for any of the models.`,
    );
}

/** Names the flag, the variable or the place in the config file, where `createProxy` names its option. */
function asCommandError(
  { option, problem }: OptionError,
  given: Map<Row, unknown>,
  hasConfig: boolean,
): CommandError {
  const byFlags = [...given.keys()].some(({ flag }) => flag === 'auth');
  const path = byFlags ? option.replace(/^auth\./, 'extra.') : option;
  if (path.startsWith('extra.jwt')) {
    const spoken = (key: string) => nameOf(rows.find((row) => row.path === `extra.jwt.${key}`) as Row);
    const subject = path === 'extra.jwt' ? '--auth jwt' : spoken(path.slice('extra.jwt.'.length));
    return new CommandError(`${subject} ${problem.replace(/\b(secret|publicKey|jwksUrl)\b/g, spoken)}`);
  }
  const matches = (row: Row) => `${path}.`.startsWith(`${row.path}.`);
  const row = [...given.keys()].find(matches) ?? (hasConfig ? undefined : rows.find(matches));
  if (row) {
    const part = path.slice(row.path.length + 1);
    return new CommandError(`${nameOf(row)}${part && `, at ${part},`} ${problem}`);
  }
  if (option === 'options') return new CommandError(`The config file ${problem}`);
  return new CommandError(`${option}${hasConfig ? ' in the config file' : ''} ${problem}`);
}

const flags = new Map(rows.flatMap((row) => (row.flag ? [[row.flag, row] as const] : [])));

/** The value of each setting that a flag or a variable gives. An empty variable counts as unset. */
function readGiven(args: string[], env: NodeJS.ProcessEnv): Map<Row, unknown> {
  const flagged = readFlags(args);
  const flaggedPaths = [...flagged.keys()].map(({ path }) => path);
  const given = new Map<Row, unknown>();
  for (const row of rows) {
    let text = flaggedPaths.includes(row.path) ? flagged.get(row) : readVariable(row, env);
    // A switch alone must not hide the database that its variable names.
    if (row.isSwitch && text === 'true') text = readVariable(row, env) ?? text;
    if (text === undefined) continue;
    const rival = [...given.keys()].find(({ path }) => path === row.path);
    if (rival) throw new CommandError(`Give ${nameOf(rival)} or ${nameOf(row)}, not both.`);
    given.set(row, row.read ? row.read(text, nameOf(row)) : text);
  }
  return given;
}

/** Node's own errors would quote a stray argument, which may be a key. */
function readFlags(typed: string[]): Map<Row, string> {
  const isAlone = (arg: string, next = '--') =>
    arg.startsWith('--') && flags.get(arg.slice(2))?.isSwitch && next.startsWith('--');
  const args = typed.map((arg, index) => (isAlone(arg, typed[index + 1]) ? `${arg}=true` : arg));
  const options = Object.fromEntries([...flags.keys()].map((flag) => [flag, { type: 'string' as const }]));
  const found = new Map<Row, string>();
  for (const token of parseArgs({ args, options, strict: false, tokens: true }).tokens) {
    if (token.kind === 'option-terminator') continue;
    if (token.kind === 'positional')
      throw new CommandError(`Argument ${token.index + 1} belongs to no flag.`);
    const row = flags.get(token.name);
    if (!row) {
      const variable = `_${token.name.toUpperCase().replaceAll('-', '_')}`;
      const secret = rows.find((other) => !other.flag && other.variable.endsWith(variable));
      const advice = secret ? ` A secret has none: set ${secret.variable}.` : '';
      throw new CommandError(`There is no flag ${token.rawName}.${advice}`);
    }
    if (!token.value || (!token.inlineValue && token.value.startsWith('--'))) {
      throw new CommandError(`${token.rawName} needs a value: <${row.value}>.`);
    }
    if (row.isSwitch && /:\/\/[^/]*:.*@|password=/.test(token.value))
      process.emitWarning(
        `Anyone on this machine can read the password in ${token.rawName}. Set ${row.variable} instead.`,
      );
    found.set(row, isList(row) && found.has(row) ? `${found.get(row)},${token.value}` : token.value);
  }
  return found;
}

function readVariable({ flag, variable, isSwitch }: Row, env: NodeJS.ProcessEnv): string | undefined {
  const path = flag && !isSwitch ? undefined : env[`${variable}_FILE`];
  if (!path) return env[variable] || undefined;
  if (env[variable]) throw new CommandError(`Give ${variable} or ${variable}_FILE, not both.`);
  const text = file(path, `${variable}_FILE`);
  if (!text) throw new CommandError(`${variable}_FILE names an empty file.`);
  return text;
}

const configName = '--config (AGENT_CHAT_CONFIG)';

/** Reads the config file, in which `{ "$env": name }` and `{ "$file": path }` stand for a text kept elsewhere. */
function readConfigFile(path: string, env: NodeJS.ProcessEnv): Fields {
  const fill = (value: unknown, keys: string[]): unknown => {
    if (value === 'none' && keys[0] === 'limits') return Infinity;
    if (Array.isArray(value)) return value.map((entry, index) => fill(entry, [...keys, String(index)]));
    if (!isObject(value)) return value;
    const place = `${keys.join('.')} in the config file`;
    if (typeof value.$file === 'string') return file(resolve(dirname(path), value.$file), place);
    if (typeof value.$env === 'string') {
      if (!env[value.$env]) throw new CommandError(`${place} names a variable that is not set.`);
      return env[value.$env];
    }
    return Object.fromEntries(
      Object.entries(value).map(([key, inner]) => [key, fill(inner, [...keys, key])]),
    );
  };
  const config = fill(json(file(path, configName), configName), []);
  if (!isObject(config)) throw new CommandError(`${configName} must hold a JSON object.`);
  if ('extra' in config) throw new CommandError('The config file has no setting "extra".');
  return config;
}
