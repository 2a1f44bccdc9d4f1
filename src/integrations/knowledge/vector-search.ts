import { AgentError, type ToolContext } from '../../sdk/index.js';
import { checkSameLength, embed } from './embed.js';
import type { EmbeddingOptions } from './options.js';
import { embeddingInput, type Passage, type StoredEmbeddings, unpackVector } from './stored-index.js';
import type { Match, Orama } from './text-search.js';

/** One model's vectors for one text agree more than this, across hardware and quantisation. */
const sameModel = 0.9;

function cosine(one: Float32Array, other: Float32Array): number {
  const product = one.reduce((sum, value, at) => sum + value * (other[at] ?? 0), 0);
  return product / Math.hypot(...one) / Math.hypot(...other);
}

/** Gives the function that ranks passages by meaning. Without stored vectors, its first use embeds them. */
export function vectorSearch(
  orama: Orama,
  passages: readonly Passage[],
  stored: StoredEmbeddings | undefined,
  options: EmbeddingOptions,
  waitMs: number,
) {
  const {
    model = stored?.model ?? 'default',
    dimensions = stored?.dimensions,
    queryPrefix = stored?.queryPrefix ?? '',
    batchSize = 64,
    minSimilarity = 0.2,
  } = options;
  const create = (length: number) => ({
    length,
    database: orama.create({ schema: { vector: `vector[${length}]` } as const, sort: { enabled: false } }),
  });
  let store: ReturnType<typeof create> | undefined;
  let added = 0;
  let probe = stored?.probe;
  let filling: Promise<unknown> = Promise.resolve();

  type Request = (texts: string[]) => Promise<Float32Array[]>;

  /**
   * Embeds the passages that still lack vectors. Progress is kept, so a search that runs out of time leaves
   * less for the next.
   */
  async function fill(request: Request, { progress }: ToolContext): Promise<void> {
    if (probe) {
      const [now] = (await request([probe.text])) as [Float32Array];
      const then = unpackVector(probe.vector);
      checkSameLength(now, then.length, model);
      if (!(cosine(now, then) >= sameModel)) {
        const message = `The embedding model "${model}" is not the one that built the index. Use that model, or build the index again.`;
        throw new AgentError('embeddings_mismatch', message);
      }
      probe = undefined;
    }
    while (added < passages.length) {
      const end = added + batchSize;
      if (!stored && added) progress(`${Math.floor((100 * added) / passages.length)}%`);
      const vectors =
        stored?.vectors.slice(added, end).map(unpackVector) ??
        (await request(passages.slice(added, end).map((one) => embeddingInput(one, options.passagePrefix))));
      for (const vector of vectors) {
        store ??= create(vector.length);
        checkSameLength(vector, store.length, model);
        await orama.insert(store.database, { id: String(added), vector: Array.from(vector) });
        added++;
      }
    }
  }

  return async (query: string, limit: number, context: ToolContext): Promise<Match[]> => {
    // The agent's headers go only to the agent's endpoint.
    const { endpoint, headers } = options.endpoint ? options : context.connection;
    const settings = { endpoint, headers: options.headers ?? headers, model, dimensions };
    const deadline = performance.now() + waitMs;
    const request: Request = (texts) =>
      embed(texts, { ...settings, timeoutMs: Math.max(0, deadline - performance.now()) }, context.signal);

    const filled = filling.then(() => fill(request, context));
    filling = filled.catch(() => {});
    await filled;
    if (!store) return [];
    const [value] = (await request([queryPrefix + query])) as [Float32Array];
    checkSameLength(value, store.length, model);
    const { hits } = await orama.search(store.database, {
      mode: 'vector',
      vector: { property: 'vector', value },
      similarity: minSimilarity,
      limit,
    });
    return hits.map(({ id, score }) => ({ at: Number(id), score: score / (hits[0]?.score || 1) }));
  };
}
