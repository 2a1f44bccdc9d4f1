import { checkedElsewhere, type OptionRules, rules } from '../shared/option-rules.js';
import { checkOption, checkOptions } from '../shared/set-up.js';
import { checkDocuments, checkEmbeddings, type EmbeddingOptions, type KnowledgeDocument } from './options.js';
import type { KnowledgeIndex } from './stored-index.js';

/** What `buildIndex` takes. */
export interface BuildIndexOptions {
  documents: readonly KnowledgeDocument[];
  /** Adds vectors. It needs an `endpoint`. */
  embeddings?: EmbeddingOptions;
  signal?: AbortSignal;
  /** Called after each batch, with the number of passages embedded so far. */
  onProgress?(done: number, total: number): void;
}

const known: OptionRules<BuildIndexOptions> = {
  ...checkedElsewhere('documents', 'embeddings'),
  signal: [(signal) => signal instanceof AbortSignal, 'an AbortSignal'],
  onProgress: rules.callback,
};

/** Splits documents, and embeds them if asked, once for all visitors. Save the result with `JSON.stringify`. */
export async function buildIndex(options: BuildIndexOptions): Promise<KnowledgeIndex> {
  checkOptions(options, known);
  const { documents, embeddings } = options;
  checkDocuments(documents);
  checkEmbeddings(embeddings);
  checkOption(!embeddings || embeddings.endpoint, 'buildIndex needs embeddings.endpoint.');
  const index = (await import('./split-documents.js')).splitDocuments(documents);
  const { addVectors, checkSize } = await import('./vector-search.js');
  checkSize(index);
  return embeddings ? addVectors(index, embeddings, options) : index;
}
