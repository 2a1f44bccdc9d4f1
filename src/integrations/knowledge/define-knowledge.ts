import type { Source, Tool } from '../../sdk/index.js';
import { checkedElsewhere, type OptionRules, rules } from '../shared/option-rules.js';
import { checkOption, checkOptions } from '../shared/set-up.js';
import { limits } from './limits.js';
import type { Library, Mode, Result } from './open-library.js';
import { checkDocuments, checkEmbeddings, type KnowledgeOptions } from './options.js';

const known: OptionRules<KnowledgeOptions> = {
  name: rules.text,
  title: rules.text,
  description: rules.text,
  ...checkedElsewhere('documents', 'index', 'embeddings'),
};

const text = { type: 'string' };

const defaultDescription = "Search this site's own documents, such as its policies and help pages.";
const modeGuide =
  '"text" matches words: best for names, ids and exact terms. "vector" matches meaning: best when the ' +
  'documents may use other words. "hybrid" does both.';

const outputSchema = {
  type: 'object',
  properties: {
    mode: { ...text, description: 'The mode that was used' },
    results: {
      type: 'array',
      description: 'Passages, best first',
      items: {
        type: 'object',
        properties: { id: text, title: text, section: text, url: text, text },
        required: ['title', 'text'],
      },
    },
    note: text,
  },
  required: ['mode', 'results'],
};

/**
 * Makes a tool that searches your documents and cites what it finds. Nothing is loaded until the first
 * search. Throws on a bad option.
 */
export function defineKnowledge(options: KnowledgeOptions): Tool {
  checkOptions(options ?? {}, known);
  const { name = 'searchKnowledge', title, description = defaultDescription } = options ?? {};
  const { documents, index, embeddings } = options ?? {};
  checkOption(!documents !== !index, 'defineKnowledge needs either documents or index, and not both.');
  if (documents) checkDocuments(documents);
  checkEmbeddings(embeddings);
  const vectorWaitMs = embeddings?.timeoutMs ?? 15_000;
  const usualMode: Mode = embeddings ? 'hybrid' : 'text';

  // Searches share one load of the index, so Stop does not abort it. A load that failed is tried again.
  let opening: Promise<Library> | undefined;
  const open = (): Promise<Library> => {
    opening ??= import('./open-library.js')
      .then(({ openLibrary }) => openLibrary({ documents, index, embeddings }, vectorWaitMs))
      .catch((error) => {
        opening = undefined;
        throw error;
      });
    return opening;
  };

  return {
    name,
    ...(title !== undefined && { title }),
    description: `${description} Gives the closest passages, which may not hold the answer. Search in the language of the documents.`,
    effect: 'read',
    // Longer than its own waits, so that those name the cause and hybrid search can fall back.
    timeoutMs: 2 * limits.indexWaitMs + vectorWaitMs,
    inputSchema: {
      type: 'object',
      properties: {
        query: { ...text, minLength: 1, maxLength: limits.queryCharacters },
        ...(embeddings && {
          mode: { ...text, enum: ['text', 'vector', 'hybrid'], default: usualMode, description: modeGuide },
        }),
        limit: { type: 'integer', minimum: 1, maximum: limits.results, default: 4 },
      },
      required: ['query'],
    },
    outputSchema,
    async execute({ query, mode = usualMode, limit = 4 }, context) {
      const found = await (await open()).search(query, embeddings ? mode : 'text', limit, context);
      for (const source of sourcesOf(found.results)) context.cite(source);
      return found;
    },
  };
}

const excerptLength = 500;

/** One source for each section, with its best passage as the excerpt. */
function sourcesOf(results: readonly Result[]): Source[] {
  const sources = new Map<string, Source>();
  for (const { title, section, url, text } of results) {
    const source = { title: section ? `${title} › ${section}` : title, url };
    const key = JSON.stringify(source);
    if (!sources.has(key)) sources.set(key, { ...source, excerpt: excerptOf(text) });
  }
  return [...sources.values()];
}

/** Excerpts are shown as plain text, so the commonest Markdown marks go. */
function excerptOf(markdown: string): string {
  const text = markdown
    .replace(/!?\[([^[\]]*)\]\([^\s()]*\)/g, '$1')
    .replace(/\*\*([^*\n]+)\*\*|`([^`\n]+)`/g, '$1$2')
    .replace(/^\|[ |:-]+\n/gm, '');
  if (text.length <= excerptLength) return text;
  return `${text.slice(0, excerptLength - 1).replace(/\p{Surrogate}$/u, '')}…`;
}
