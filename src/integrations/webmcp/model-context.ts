import { hasFunctions } from '../../sdk/base/expectations.js';
import { parseJson } from '../../sdk/base/json.js';
import { unlessAborted } from '../../sdk/base/waiting.js';
import type { OfferedTool } from '../shared/imported-tools.js';

/**
 * What `getTools` lists. It may be an object with only getters, which cannot be copied. In polyfills and older
 * browsers its schemas are JSON text.
 */
export interface ListedTool extends Omit<OfferedTool, 'annotations'> {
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

export const webMcpOrigin = 'document.modelContext';

/** The timeout for WebMCP calls that should return at once, such as `getTools`. */
export const browserTimeoutMs = 5000;

export function findModelContext(...needed: (keyof ModelContext)[]): ModelContext | undefined {
  const found = Object(globalThis.document).modelContext;
  return hasFunctions(found, ...needed) ? found : undefined;
}

export interface Registration {
  name: string;
  /** Rejects if the browser refuses the tool, as when the page has one of that name. */
  done: Promise<unknown>;
  remove(): void;
}

// Kept on the context, since a page may load this module twice (script tag and bundler).
const key = Symbol.for('agent-chat.webmcp-registrations');

function registrationsOf(context: ModelContext): Set<Registration> {
  if (!(key in context)) Object.defineProperty(context, key, { value: new Set() });
  return Reflect.get(context, key);
}

export function register(context: ModelContext, tool: OwnTool): Registration {
  const controller = new AbortController();
  let isRefused = false;
  const done = (async () => context.registerTool(tool, { signal: controller.signal }))();
  done.catch(() => {
    isRefused = true;
  });
  const registration = {
    name: tool.name,
    done,
    remove() {
      try {
        if (!isRefused) context.unregisterTool?.(tool.name);
      } catch {
        // It was gone already.
      }
      controller.abort();
      registrationsOf(context).delete(registration);
    },
  };
  registrationsOf(context).add(registration);
  return registration;
}

const isHere = (tool: ListedTool): boolean => windowOf(tool) === window;

/** Every tool but ours and those for developers' debugging, with this document's before those of its frames. */
export async function toolsOfOthers(context: ModelContext): Promise<ListedTool[]> {
  const signal = AbortSignal.timeout(browserTimeoutMs);
  // One of ours may come or go while the list is on its way.
  const before = [...registrationsOf(context)];
  const all = await unlessAborted(context.getTools(), signal);
  const listed = all.filter(({ annotations }) => !annotations?.debugging);
  const names = [...before, ...registrationsOf(context)].map(({ name, done }) =>
    done.then(
      () => name,
      () => undefined,
    ),
  );
  const ours = await unlessAborted(Promise.all(names), signal);
  return [
    ...listed.filter((tool) => isHere(tool) && !ours.includes(tool.name)),
    ...listed.filter((tool) => !isHere(tool)),
  ];
}
