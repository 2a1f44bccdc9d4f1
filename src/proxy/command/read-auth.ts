import { pathToFileURL } from 'node:url';
import type { Auth } from '../auth/options.js';
import { CommandError } from './values.js';

/** What the flags and variables say of who may call. */
export interface AuthSettings {
  kinds?: string[];
  jwt?: object;
  apiKeys?: unknown;
  module?: string;
}

const name = '--auth (AGENT_CHAT_AUTH)';
const choose = `${name} must list any of anonymous, jwt, api-keys and module. With anonymous, anyone who reaches the proxy may spend your model budget.`;

/** Makes the `auth` option. `--auth` replaces that of the config file. */
export async function readAuth(
  { kinds, jwt, apiKeys, module }: AuthSettings,
  fromFile: unknown,
): Promise<unknown> {
  // A secret that `--auth` does not list would be ignored, while the site owner believes that it is checked.
  for (const [kind, given] of Object.entries({ jwt, 'api-keys': apiKeys, module })) {
    if (given !== undefined && !kinds?.includes(kind)) {
      throw new CommandError(`There are settings for ${kind}, but ${name} does not list it.`);
    }
  }
  if (!kinds && fromFile) return fromFile;
  if (!kinds?.length) throw new CommandError(choose);
  return Promise.all(
    kinds.map((kind) => {
      if (kind === 'anonymous') return kind;
      if (kind === 'jwt') return { jwt: jwt ?? {} };
      if (kind === 'api-keys') return { apiKeys };
      return kind === 'module' ? load(module) : Promise.reject(new CommandError(choose));
    }),
  );
}

async function load(path: string | undefined): Promise<Auth> {
  const name = '--auth-module (AGENT_CHAT_AUTH_MODULE)';
  const loaded = path
    ? await import(pathToFileURL(path).href).catch((error) => {
        const cause = error?.code ?? error?.name;
        throw new CommandError(`${name} could not be loaded (${cause}). Run it with node to see why.`);
      })
    : undefined;
  if (typeof loaded?.default === 'function') return loaded.default;
  throw new CommandError(`${name} must name a module whose default export is a function.`);
}
