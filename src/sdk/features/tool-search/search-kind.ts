import { LazyPart } from '../../base/lazy-part.js';
import type { CallKind } from '../../kernel/call-kind.js';
import type { CallOf } from '../../kernel/fold/call.js';
import type { ModelTool } from '../../model/model.js';

declare module '../../kernel/fold/call.js' {
  interface CallsByKind {
    search: CallOf<'search'>;
  }
}

/** A thread with more tools than this is offered the likely ones, and a search for the rest. */
const mostListed = 40;

export const hasManyTools = ({ length }: readonly unknown[]): boolean => length > mostListed;

export const toolSearch = new LazyPart('searching tools', () => import('./search-tools.js'));

/** The second is for a page that has a `find_tools` of its own. */
const searchTools = ['find_tools', 'find_tools_2'].map(
  (name): ModelTool => ({
    type: 'function',
    function: {
      name,
      description: '',
      parameters: { type: 'object', properties: { query: { type: 'string' } }, required: ['query'] },
    },
  }),
);

export function searchToolAmong(names: readonly string[]): ModelTool['function'] {
  return (searchTools[Number(names.includes('find_tools'))] as ModelTool).function;
}

/** Ends an error about a tool that does not exist. */
export function whichTools(names: readonly string[]): string {
  return hasManyTools(names)
    ? `too many to list, so search with a direct call of ${searchToolAmong(names).name}`
    : names.join(', ') || 'none';
}

/** A call of `find_tools`. The visitor is not shown it. `chooseTools` describes the tool, and offers what it finds. */
export const searchKind: CallKind = {
  builtIn: {
    tools: searchTools,
    isOffered: () => false,
    invalidPrefix: 'Invalid search',
    writes: false,
    exclusive: false,
  },
  perform: toolSearch,
  part: () => undefined,
};
