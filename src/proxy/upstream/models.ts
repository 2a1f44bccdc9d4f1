import type { PinnedRequest } from '../guards/pinned-request.js';
import { OptionError } from '../option-error.js';
import { createUpstream } from './call.js';
import { checkUpstream, type ModelOptions, type UpstreamOptions } from './options.js';

/** A reply that the provider has begun, in the Chat Completions or embeddings format. */
export interface Reply {
  isStream: boolean;
  /** The text, free of the key: whole events of a stream, or else the whole body. Throws `ProxyError`. */
  pieces: AsyncGenerator<string, void>;
  /** The model that is answering. */
  model: Pick<ModelOptions, 'name' | 'price'>;
}

/** What stands behind one alias. */
export interface Model {
  maxOutputTokens?: number | undefined;
  /** Sends one request. Aborting `signal` closes the connection to the provider. Throws `ProxyError`. */
  call(request: PinnedRequest, signal: AbortSignal): Promise<Reply>;
}

/** Checks the setting called `option`, and makes a model for each of its aliases. */
export function createModels(
  option: string,
  aliases: Record<string, string | ModelOptions>,
  upstream: UpstreamOptions,
): Map<string, Model> {
  checkUpstream(upstream);
  const send = createUpstream(upstream);
  const entries = typeof aliases === 'object' && !Array.isArray(aliases) ? Object.entries(aliases ?? {}) : [];
  const models = entries.map(
    ([alias, given]) => [alias, typeof given === 'string' ? { name: given } : given] as const,
  );
  if (!models.length || models.some(([, model]) => typeof model?.name !== 'string' || !model.name)) {
    throw new OptionError(
      option,
      "must give the provider's model name for at least one alias, such as default.",
    );
  }
  return new Map(
    models.map(([alias, model]) => [
      alias,
      {
        maxOutputTokens: model.maxOutputTokens,
        call: async ({ route, body }, signal) => ({
          ...(await send({ route, body: { model: model.name, ...body } }, signal)),
          model,
        }),
      },
    ]),
  );
}
