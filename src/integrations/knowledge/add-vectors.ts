import { pause } from '../../sdk/base/waiting.js';
import { AgentError } from '../../sdk/index.js';
import type { BuildIndexOptions } from './build-index.js';
import { checkSameLength, embed } from './embed.js';
import { limits } from './limits.js';
import type { EmbeddingOptions } from './options.js';
import { embeddingInput, type KnowledgeIndex, packVector, passagesOf } from './stored-index.js';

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
  const {
    model = 'default',
    dimensions,
    queryPrefix,
    passagePrefix = '',
    batchSize = 64,
    timeoutMs = 60_000,
  } = options;
  const request = (texts: string[]) =>
    withRetries(() => embed(texts, { ...options, timeoutMs }, signal), signal);
  const inputs = passagesOf(index.documents).map((passage) => embeddingInput(passage, passagePrefix));

  const [first] = (await request([passagePrefix + probeText])) as [Float32Array];
  const probe = { text: passagePrefix + probeText, vector: packVector(first) };
  const vectors: string[] = [];
  const embeddings = {
    model,
    ...(dimensions && { dimensions }),
    ...(queryPrefix && { queryPrefix }),
    probe,
    vectors,
  };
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
      const { passing, retryAfterMs } = Object((error as Error)?.cause);
      const waitMs = retryAfterMs || 250 * 2 ** failures;
      if (!passing || failures === retries || waitMs > longestRetryMs) throw error;
      await pause(waitMs, signal);
    }
  }
}
