import { isName } from '../../sdk/base/expectations.js';
import type { Connection } from '../../sdk/index.js';
import { type OptionRules, rules, wholeNumber } from '../shared/option-rules.js';
import { checkOption, checkOptions } from '../shared/set-up.js';
import { limits } from './limits.js';
import type { KnowledgeIndex } from './stored-index.js';

/** One page or file to search. */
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
  /** One of `embeddingModels`. Default: the index's, or `default`. */
  model?: string;
  /** Asks for shorter vectors. Default: the index's. */
  dimensions?: number;
  /** Put before each query. E5 models need `query: `. Default: the index's. */
  queryPrefix?: string;
  /** Put before each passage. E5 models need `passage: `. */
  passagePrefix?: string;
  /** Passages per request, at most 256. Default: 64. */
  batchSize?: number;
  /** Default: 15,000 for a search, 60,000 for each request of a build. */
  timeoutMs?: number;
  /** The lowest cosine that matches. Default: 0.2. */
  minSimilarity?: number;
}

/** What `defineKnowledge` takes. */
export interface KnowledgeOptions {
  /** Default: `searchKnowledge`. */
  name?: string;
  /** What visitors see. */
  title?: string;
  /** Tells the model what the documents cover. */
  description?: string;
  /** A list of `{ id?, title, url?, text }`, in Markdown or plain text. */
  documents?: readonly KnowledgeDocument[];
  /** In place of `documents`: a built index, or its address. */
  index?: KnowledgeIndex | string | URL;
  /** Turns on search by meaning. */
  embeddings?: EmbeddingOptions;
}

const embeddingRules: OptionRules<EmbeddingOptions> = {
  endpoint: [(value) => isName(value) || typeof value === 'function', 'an address or a function'],
  headers: rules.headers,
  model: rules.text,
  dimensions: wholeNumber(limits.dimensions),
  queryPrefix: rules.text,
  passagePrefix: rules.text,
  batchSize: wholeNumber(256),
  timeoutMs: rules.milliseconds,
  minSimilarity: [(value) => typeof value === 'number' && value >= 0 && value <= 1, 'a number from 0 to 1'],
};

export function checkEmbeddings(given: EmbeddingOptions | undefined): void {
  if (given !== undefined) checkOptions(given, embeddingRules, 'embeddings');
}

export function checkDocuments(documents: readonly KnowledgeDocument[] | undefined): asserts documents {
  checkOption(Array.isArray(documents), 'documents must be a list of { title, text }.');
  for (const [at, document] of documents.entries()) {
    const fields: Record<string, unknown> = Object(document);
    const check = (name: keyof KnowledgeDocument, most: number, isOptional = false): void => {
      const value = fields[name];
      checkOption(
        (isOptional && value === undefined) || (typeof value === 'string' && value.length <= most),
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
