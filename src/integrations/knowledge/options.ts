import { AgentError, type Connection } from '../../sdk/index.js';
import { limits } from './limits.js';
import type { KnowledgeIndex } from './stored-index.js';

export interface KnowledgeDocument {
  /** Your own name for it, given back with each result. */
  id?: string;
  title: string;
  /** Where visitors can read it. */
  url?: string;
  /** Markdown or plain text. */
  text: string;
}

/** Without an `endpoint`, the tool uses the agent's, with the agent's `headers`. */
export interface EmbeddingOptions extends Connection {
  /** One of the proxy's `embeddingModels`. Default: the index's, or `default`. */
  model?: string;
  /** Asks for shorter vectors, from a model that can give them. Default: the index's. */
  dimensions?: number;
  /** Put before each query, such as `query: ` for E5 models. Default: the index's. */
  queryPrefix?: string;
  /** Put before each passage, such as `passage: `. */
  passagePrefix?: string;
  /** Passages in one request, at most 256. Default: 64. */
  batchSize?: number;
  /** How long a search waits for vectors (default: 15 s), and `buildIndex` for one request (60 s). */
  timeoutMs?: number;
  /** A passage whose cosine similarity to the query is lower is no match. Default: 0.2. */
  minSimilarity?: number;
}

export interface KnowledgeOptions {
  /** Default: `searchKnowledge`. */
  name?: string;
  /** What visitors see. */
  title?: string;
  /** Tells the model what the documents cover. How to search is added to it. */
  description?: string;
  /** Give either this or `index`. */
  documents?: readonly KnowledgeDocument[];
  /** What `buildIndex` or `agent-chat-index` made, or its address. */
  index?: KnowledgeIndex | string | URL;
  /** Turns on search by meaning. `{}` takes every default. */
  embeddings?: EmbeddingOptions;
}

export function checkOption(holds: unknown, message: string): asserts holds {
  if (!holds) throw new AgentError('invalid_option', message);
}

const isText = (value: unknown): value is string => typeof value === 'string';
const isRecord = (value: unknown): boolean => Object(value) === value && !Array.isArray(value);
const upTo = (most: number) => (value: unknown) =>
  Number.isInteger(value) && Number(value) >= 1 && Number(value) <= most;

type Expectation = [words: string, holds: (value: unknown) => boolean];
const text: Expectation = ['text', isText];

const embeddingFields: Record<keyof EmbeddingOptions, Expectation> = {
  endpoint: [
    'an address or a function',
    (value) => (isText(value) && value !== '') || typeof value === 'function',
  ],
  headers: ['an object or a function', isRecord],
  model: text,
  dimensions: [`a whole number from 1 to ${limits.dimensions}`, upTo(limits.dimensions)],
  queryPrefix: text,
  passagePrefix: text,
  batchSize: ['a whole number from 1 to 256', upTo(256)],
  timeoutMs: ['a whole number from 1 to 600000', upTo(600_000)],
  minSimilarity: ['a number from 0 to 1', (value) => typeof value === 'number' && value >= 0 && value <= 1],
};

export function checkEmbeddings(given: EmbeddingOptions | undefined): void {
  if (given === undefined) return;
  checkOption(isRecord(given), 'embeddings must be an object, such as { model: "default" }.');
  const known = Object.keys(embeddingFields);
  for (const [name, value] of Object.entries(given)) {
    checkOption(known.includes(name), `embeddings has no option "${name}". It has ${known.join(', ')}.`);
    const [words, holds] = embeddingFields[name as keyof EmbeddingOptions];
    checkOption(value === undefined || holds(value), `embeddings.${name} must be ${words}.`);
  }
}

export function checkDocuments(documents: readonly KnowledgeDocument[] | undefined): asserts documents {
  checkOption(Array.isArray(documents), 'documents must be a list of { title, text }.');
  for (const [at, document] of documents.entries()) {
    const fields: Record<string, unknown> = Object(document);
    const check = (name: keyof KnowledgeDocument, most: number, isOptional = false): void => {
      const value = fields[name];
      checkOption(
        (isOptional && value === undefined) || (isText(value) && value.length <= most),
        `documents[${at}].${name} must be text of at most ${most} characters.`,
      );
    };
    check('title', limits.titleCharacters);
    checkOption(document.title.trim(), `documents[${at}].title is empty.`);
    check('text', limits.documentCharacters);
    check('id', limits.urlCharacters, true);
    check('url', limits.urlCharacters, true);
  }
}
