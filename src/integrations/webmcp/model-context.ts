import { parseJson } from '../../sdk/base/json.js';

/** What `getTools` lists. It may be an object with only getters, which cannot be copied. */
export interface ListedTool {
  name: string;
  title?: string;
  description?: string;
  /** JSON text in polyfills and older browsers. */
  inputSchema?: unknown;
  outputSchema?: unknown;
  annotations?: {
    readOnlyHint?: boolean;
    consequentialHint?: boolean;
    untrustedContentHint?: boolean;
    debugging?: boolean;
  } | null;
  /** The window that registered it. Before Chrome 160 this is called `window`. */
  source?: Window | null;
  window?: Window;
}

export const windowOf = (tool: ListedTool): Window => tool.source ?? tool.window ?? window;

export const schemaOf = (listed: unknown): unknown =>
  (typeof listed === 'string' && parseJson(listed)) || listed || undefined;

export interface OwnTool extends Omit<ListedTool, 'source' | 'window'> {
  execute(input: object, options?: { signal?: AbortSignal }): Promise<unknown>;
}

/** The part of `document.modelContext` that is used here. */
export interface ModelContext extends EventTarget {
  registerTool(tool: OwnTool, options: { signal: AbortSignal }): unknown;
  /** Where a registration's signal is not heeded. */
  unregisterTool?(name: string): void;
  getTools(): Promise<ListedTool[]>;
  executeTool(tool: ListedTool, input: unknown, options?: { signal?: AbortSignal }): Promise<unknown>;
}

/** The `origin` of the tools that come from there. */
export const webMcpOrigin = 'document.modelContext';

/** A bound on all that the browser should do at once. */
export const promptlyMs = 5000;

export function findModelContext(...needed: (keyof ModelContext)[]): ModelContext | undefined {
  const found = Object(globalThis.document).modelContext;
  return needed.every((method) => typeof found?.[method] === 'function') ? found : undefined;
}
