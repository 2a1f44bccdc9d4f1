import { AgentError, callEndpoint } from '../../sdk/index.js';
import { limits } from './limits.js';
import { readJson, withoutSecrets } from './load-index.js';
import type { EmbeddingOptions } from './options.js';

const bytesPerNumber = 40;

/** One request to `POST {endpoint}/embeddings`. Gives a vector for each text, all of one length. */
export async function embed(
  texts: readonly string[],
  options: EmbeddingOptions & { timeoutMs: number },
  signal?: AbortSignal,
): Promise<Float32Array[]> {
  const { model = 'default', dimensions, timeoutMs } = options;
  signal?.throwIfAborted();
  const connection = new AbortController();
  const disconnect = (): void => connection.abort();
  const timer = setTimeout(disconnect, timeoutMs);
  signal?.addEventListener('abort', disconnect);
  try {
    // Providers refuse half a surrogate pair.
    const input = texts.map((text) => text.replace(/\p{Surrogate}/gu, '\ufffd'));
    const sending = { signal: connection.signal, stallMs: timeoutMs + 1000 };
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
    signal?.removeEventListener('abort', disconnect);
    disconnect();
  }
}

function vectorsIn(reply: unknown, count: number): Float32Array[] {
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
  return vectors;
}

export function checkSameLength(vector: Float32Array, length: number, model = 'default'): void {
  if (vector.length === length) return;
  const message = `The embedding model "${model}" gives ${vector.length} dimensions, and the index has ${length}. Use the model that built the index, or build it again.`;
  throw new AgentError('embeddings_mismatch', message);
}
