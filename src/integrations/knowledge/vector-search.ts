import { pause } from '../../sdk/base/waiting.js';
import { AgentError, callEndpoint, type ToolContext } from '../../sdk/index.js';
import type { BuildIndexOptions } from './build-index.js';
import { limits } from './limits.js';
import type { EmbeddingOptions } from './options.js';
import type { KnowledgeIndex, Passage, StoredEmbeddings } from './stored-index.js';
import { packVector, passagesOf, pathOf, readJson, unpackVector, withoutSecrets } from './stored-index.js';
import type { Match, Orama } from './text-search.js';

type Vectors = [Float32Array, ...Float32Array[]];

/** One model's vectors for one text agree more than this, across hardware and quantisation. */
const sameModel = 0.9;

function cosine(one: Float32Array, other: Float32Array): number {
  const product = one.reduce((sum, value, at) => sum + value * (other[at] ?? 0), 0);
  return product / Math.hypot(...one) / Math.hypot(...other);
}

/** What the embedding model reads. A passage often makes sense only under its headings. */
const embeddingInput = (passage: Passage, prefix = ''): string =>
  `${prefix}${pathOf(passage)}\n${passage.text}`;

/** Gives the function that ranks passages by meaning. Without stored vectors, its first use embeds them. */
export function vectorSearch(
  orama: Orama,
  passages: readonly Passage[],
  stored: StoredEmbeddings | undefined,
  options: EmbeddingOptions,
  waitMs: number,
) {
  const { model = stored?.model ?? 'default', dimensions = stored?.dimensions } = options;
  const { queryPrefix = stored?.queryPrefix ?? '', batchSize = 64, minSimilarity = 0.2 } = options;
  const create = (length: number) => ({
    length,
    database: orama.create({ schema: { vector: `vector[${length}]` } as const, sort: { enabled: false } }),
  });
  let store: ReturnType<typeof create> | undefined;
  let added = 0;
  let probe = stored?.probe;
  let filling: Promise<unknown> = Promise.resolve();

  type Request = (texts: string[]) => Promise<Vectors>;

  /** Embeds the passages that still lack vectors. A search that times out leaves less for the next. */
  async function fill(request: Request, { progress }: ToolContext): Promise<void> {
    if (probe) {
      const [now] = await request([probe.text]);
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
    const [value] = await request([queryPrefix + query]);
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

const probeText = 'Orders that arrive damaged can be sent back within thirty days. 损坏的商品可以退回。';
const retries = 3;
const longestRetryMs = 65_000;

/** Refuses an index that could not be loaded, counting the bytes still to be added. */
export function checkSize(index: KnowledgeIndex, bytesToCome = 0): void {
  if (new Blob([JSON.stringify(index)]).size + bytesToCome <= limits.indexBytes) return;
  const message = `The index would be over ${limits.indexBytes / 1024 / 1024} MB. Give fewer documents, or ask for fewer dimensions.`;
  throw new AgentError('index_too_large', message);
}

export async function addVectors(
  index: KnowledgeIndex,
  options: EmbeddingOptions,
  { signal, onProgress }: BuildIndexOptions,
): Promise<KnowledgeIndex> {
  const { model = 'default', dimensions, queryPrefix, passagePrefix = '' } = options;
  const { batchSize = 64, timeoutMs = 60_000 } = options;
  const request = (texts: string[]) =>
    withRetries(() => embed(texts, { ...options, timeoutMs }, signal), signal);
  const inputs = passagesOf(index.documents).map((passage) => embeddingInput(passage, passagePrefix));

  const [first] = await request([passagePrefix + probeText]);
  const probe = { text: passagePrefix + probeText, vector: packVector(first) };
  const vectors: string[] = [];
  const asked = { model, ...(dimensions && { dimensions }), ...(queryPrefix && { queryPrefix }) };
  const embeddings = { ...asked, probe, vectors };
  checkSize({ ...index, embeddings }, inputs.length * (probe.vector.length + 3));
  while (vectors.length < inputs.length) {
    for (const vector of await request(inputs.slice(vectors.length, vectors.length + batchSize))) {
      checkSameLength(vector, first.length, model);
      vectors.push(packVector(vector));
    }
    onProgress?.(vectors.length, inputs.length);
  }
  return { ...index, embeddings };
}

/** A long build is likely to meet a rate limit, and should not lose what it has paid for. */
async function withRetries<Value>(attempt: () => Promise<Value>, signal?: AbortSignal): Promise<Value> {
  for (let failures = 0; ; failures++) {
    try {
      return await attempt();
    } catch (error) {
      const { isTransient, retryAfterMs } = Object((error as Error)?.cause);
      const waitMs = retryAfterMs || 250 * 2 ** failures;
      if (!isTransient || failures === retries || waitMs > longestRetryMs) throw error;
      await pause(waitMs, signal);
    }
  }
}

const bytesPerNumber = 40;

/** One request to `POST {endpoint}/embeddings`. Gives a vector for each text, all of one length. */
async function embed(
  texts: readonly string[],
  options: EmbeddingOptions & { timeoutMs: number },
  signal?: AbortSignal,
): Promise<Vectors> {
  const { model = 'default', dimensions, timeoutMs } = options;
  signal?.throwIfAborted();
  const connection = new AbortController();
  const timer = setTimeout(() => connection.abort(), timeoutMs);
  try {
    // Providers refuse half a surrogate pair.
    const input = texts.map((text) => text.replace(/\p{Surrogate}/gu, '\ufffd'));
    const sending = {
      signal: AbortSignal.any([connection.signal, signal ?? []].flat()),
      stallMs: timeoutMs + 1000,
    };
    const response = await callEndpoint(options, 'embeddings', { model, input, dimensions }, sending);
    const maxBytes = (texts.length + 1) * limits.dimensions * bytesPerNumber;
    return vectorsIn(await readJson(response, maxBytes), texts.length);
  } catch (cause) {
    signal?.throwIfAborted();
    const where = typeof options.endpoint === 'string' ? ` at ${withoutSecrets(options.endpoint)}` : '';
    const reason = connection.signal.aborted ? 'it did not answer in time.' : (cause as Error).message;
    const message = `The embedding model "${model}"${where} failed: ${reason}`;
    throw new AgentError('embeddings_failed', message, { cause });
  } finally {
    clearTimeout(timer);
    connection.abort();
  }
}

function vectorsIn(reply: unknown, count: number): Vectors {
  const { data, error } = Object(reply);
  if (typeof error?.message === 'string') throw new Error(error.message.slice(0, 1000));
  if (!Array.isArray(data) || data.length !== count) {
    throw new Error(`the reply has ${Array.isArray(data) ? data.length : 'no'} vectors for ${count} texts.`);
  }
  // Some providers number their vectors and send them in any order; others number none, or each as 0.
  const items: { index?: number; embedding?: unknown }[] = data.map(Object);
  items.sort((one, other) => Number(one.index ?? 0) - Number(other.index ?? 0));
  const vectors = items.map(({ embedding }) => {
    if (!Array.isArray(embedding) || embedding.some((value) => typeof value !== 'number')) {
      throw new Error('a vector is not a list of numbers.');
    }
    if (embedding.length > limits.dimensions) {
      throw new Error(`a vector has ${embedding.length} dimensions, and the most is ${limits.dimensions}.`);
    }
    const vector = Float32Array.from(embedding);
    if (!vector.every(Number.isFinite) || !vector.some(Boolean))
      throw new Error('a vector has no direction.');
    return vector;
  });
  if (new Set(vectors.map(({ length }) => length)).size > 1) throw new Error('its vectors differ in length.');
  return vectors as Vectors;
}

function checkSameLength(vector: Float32Array, length: number, model: string): void {
  if (vector.length === length) return;
  const message = `The embedding model "${model}" gives ${vector.length} dimensions, and the index has ${length}. Use the model that built the index, or build it again.`;
  throw new AgentError('embeddings_mismatch', message);
}
