import { ProxyError } from '../proxy-error.js';

type Route = 'chat' | 'embeddings';
export type Fields = Record<string, unknown>;

/** A request that is fit to send upstream, once a model's name is added. */
export interface PinnedRequest {
  route: Route;
  /** For chat, it always has `messages` and `max_tokens` and, if it streams, asks for usage. */
  body: Fields;
}

export const invalid = (message: string, param?: string) =>
  new ProxyError(400, 'invalid_request', message, { param });

/** The alias that a body names, and what stands behind it. */
export function findModel<Model>(body: Fields, models: ReadonlyMap<string, Model>): [string, Model] {
  const alias = body.model ?? 'default';
  const model = typeof alias === 'string' ? models.get(alias) : undefined;
  if (model) return [alias as string, model];
  const aliases = [...models.keys()].join(', ');
  const message = `The proxy has no such model. Its aliases are: ${aliases}.`;
  const cause = `A request asked for an alias that is not set. The SDK asks for "default", and the aliases are: ${aliases}.`;
  throw new ProxyError(400, 'unknown_model', message, { param: 'model', cause });
}
