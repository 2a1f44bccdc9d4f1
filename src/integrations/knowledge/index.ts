export { type BuildIndexOptions, buildIndex } from './build-index.js';
export { defineKnowledge } from './define-knowledge.js';
export type { EmbeddingOptions, KnowledgeDocument, KnowledgeOptions } from './options.js';
export type { KnowledgeIndex } from './stored-index.js';
