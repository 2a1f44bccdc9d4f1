import { pathToFileURL } from 'node:url';
import { CommandError } from './values.js';

/** What the flags and variables say of who may call. */
export interface AuthSettings {
  kinds?: string[];
  jwt?: object;
  apiKeys?: unknown;
  module?: string;
  staffModule?: string;
}

const authName = '--auth (AGENT_CHAT_AUTH)';
const choose = `${authName} must list any of anonymous, jwt, api-keys and module. With anonymous, anyone who reaches the proxy may spend your model budget.`;

/** Makes the `auth` option. `--auth` replaces that of the config file. */
export async function readAuth(
  { kinds, jwt, apiKeys, module }: AuthSettings,
  fromFile: unknown,
): Promise<unknown> {
  // A secret that `--auth` does not list would be ignored, while the site owner believes that it is checked.
  for (const [kind, given] of Object.entries({ jwt, 'api-keys': apiKeys, module })) {
    if (given !== undefined && !kinds?.includes(kind)) {
      throw new CommandError(`There are settings for ${kind}, but ${authName} does not list it.`);
    }
  }
  if (!kinds && fromFile) return fromFile;
  if (!kinds?.length) throw new CommandError(choose);
  return Promise.all(
    kinds.map((kind) => {
      if (kind === 'anonymous') return kind;
      if (kind === 'jwt') return { jwt: jwt ?? {} };
      if (kind === 'api-keys') return { apiKeys };
      if (kind === 'module') return loadFunction(module, '--auth-module (AGENT_CHAT_AUTH_MODULE)');
      return Promise.reject(new CommandError(choose));
    }),
  );
}

/** Makes the session server's `staff` option, and checks that `auth` can tell its users apart. */
export async function readStaff({ staffModule }: AuthSettings, auth: unknown, hasSessions: boolean) {
  const [staffName, sessionsName] = [
    '--staff-module (AGENT_CHAT_STAFF_MODULE)',
    '--sessions (AGENT_CHAT_SESSIONS)',
  ];
  if (staffModule && !hasSessions) throw new CommandError(`${staffName} needs ${sessionsName}.`);
  if (hasSessions && [auth].flat().every((way) => way === 'anonymous')) {
    throw new CommandError(
      `${sessionsName} keeps conversations by user, and anonymous names nobody. List jwt, api-keys or module in ${authName}.`,
    );
  }
  return staffModule ? loadFunction(staffModule, staffName) : undefined;
}

async function loadFunction(path: string | undefined, name: string) {
  const loaded = path
    ? await import(pathToFileURL(path).href).catch((error) => {
        const cause = error?.code ?? error?.name;
        throw new CommandError(`${name} could not be loaded (${cause}). Run it with node to see why.`);
      })
    : undefined;
  if (typeof loaded?.default === 'function') return loaded.default;
  throw new CommandError(`${name} must name a module whose default export is a function.`);
}
