import { AgentError, type ToolContext } from '../../sdk/index.js';
import { loadPeer } from '../shared/set-up.js';
import type { KnowledgeOptions } from './options.js';
import { splitDocuments } from './split-documents.js';
import { loadIndex, type Passage, passagesOf } from './stored-index.js';
import { type Match, textSearch } from './text-search.js';
import { vectorSearch } from './vector-search.js';

export type Mode = 'text' | 'vector' | 'hybrid';

export type Result = ReturnType<typeof resultOf>;
export type Library = Awaited<ReturnType<typeof openLibrary>>;

const candidates = 50;

export async function openLibrary({ documents, index: given, embeddings }: KnowledgeOptions, waitMs: number) {
  const [orama, index] = await Promise.all([
    loadPeer('@orama/orama', () => import('./orama.js')),
    (async () => (documents ? splitDocuments(documents) : loadIndex(given)))(),
  ]);
  const passages = passagesOf(index.documents);
  const byText = await textSearch(orama, passages);
  // Whoever builds an index ahead does not expect each visitor to pay for embedding it.
  const byMeaning =
    embeddings && (documents || index.embeddings)
      ? vectorSearch(orama, passages, index.embeddings, embeddings, waitMs)
      : async () => {
          throw new AgentError('embeddings_mismatch', 'The index has no vectors. Build it with embeddings.');
        };

  return {
    async search(query: string, mode: Mode, limit: number, context: ToolContext) {
      const notes: string[] = [];
      let used = mode;
      let similar: Match[] = [];
      try {
        if (mode !== 'text' && query.trim()) similar = await byMeaning(query, candidates, context);
      } catch (error) {
        if (!(error instanceof AgentError) || context.signal.aborted) throw error;
        if (mode === 'vector')
          throw new AgentError(error.code, `Only mode "text" works now. ${error.message}`);
        used = 'text';
        notes.push(`Only words were matched, not meaning. ${error.message}`);
      }
      const matches = merge(mode === 'vector' ? [] : await byText(query, candidates), similar);
      const results = matches.slice(0, limit).map((at) => resultOf(passages[at] as Passage));
      if (!results.length)
        notes.unshift('Nothing matched. Try other words, or say that the documents do not cover this.');
      return { mode: used, results, ...(notes.length > 0 && { note: notes.join(' ') }) };
    },
  };
}

/** The passages' places, by the sum of their scores. */
function merge(...rankings: Match[][]): number[] {
  const totals = new Map<number, number>();
  for (const { at, score } of rankings.flat()) totals.set(at, (totals.get(at) ?? 0) + score);
  return [...totals].sort(([, one], [, other]) => other - one).map(([at]) => at);
}

function resultOf({ document: { id, title, url }, headings, anchor, text }: Passage) {
  return {
    ...(id && { id }),
    title,
    ...(headings?.length && { section: headings.join(' › ') }),
    ...(url && { url: anchor && !url.includes('#') ? `${url}#${anchor}` : url }),
    text,
  };
}
