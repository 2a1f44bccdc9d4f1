/** What `getTools` lists. */
export interface ListedTool {
  name: string;
  title?: string;
  description?: string;
  /** JSON text in polyfills and older browsers. */
  inputSchema?: unknown;
  annotations?: { readOnlyHint?: boolean; consequentialHint?: boolean };
  window?: Window;
}

export interface OwnTool extends Omit<ListedTool, 'window'> {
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
