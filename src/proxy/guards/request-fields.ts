import { ProxyError } from '../proxy-error.js';

type Route = 'chat' | 'embeddings';
export type Fields = Record<string, unknown>;

/** A request with only the allowed fields and a capped output. It lacks only the provider's name for the model. */
export interface SanitizedRequest {
  route: Route;
  /** For chat, it always has `messages` and `max_tokens` and, if it streams, asks for usage. */
  body: Fields;
}

export const invalid = (message: string, param?: string) =>
  new ProxyError(400, 'invalid_request', message, { param });

/** The alias that a request asks for, and its model. Throws `unknown_model`. */
export function findModel<Model>(body: Fields, models: ReadonlyMap<string, Model>): [string, Model] {
  const alias = body.model ?? 'default';
  const model = typeof alias === 'string' ? models.get(alias) : undefined;
  if (model) return [alias as string, model];
  const aliases = [...models.keys()].join(', ');
  const message = `The proxy has no such model. Its aliases are: ${aliases}.`;
  const cause = `A request asked for an alias that is not set. The SDK asks for "default", and the aliases are: ${aliases}.`;
  throw new ProxyError(400, 'unknown_model', message, { param: 'model', cause });
}
