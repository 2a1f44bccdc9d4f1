import { dirname, resolve } from 'node:path';
import { isObject } from '../../sdk/base/json.js';
import type { Fields } from '../guards/pinned-request.js';
import { CommandError } from './command-error.js';
import { file, json } from './values.js';

const name = '--config (AGENT_CHAT_CONFIG)';

/** Reads the config file, in which `{ "$env": name }` and `{ "$file": path }` stand for a text kept elsewhere. */
export function readConfigFile(path: string, env: NodeJS.ProcessEnv): Fields {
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
  const config = fill(json(file(path, name), name), []);
  if (!isObject(config)) throw new CommandError(`${name} must hold a JSON object.`);
  if ('extra' in config) throw new CommandError('The config file has no setting "extra".');
  return config;
}
