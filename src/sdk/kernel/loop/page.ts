import { AgentError, messageOf } from '../../base/errors.js';
import { gaveUp, type Subscribe, sleep, until, within } from '../../base/waiting.js';
import type { PageRecord } from '../../format/events.js';
import { canRun, type RegisteredTool, type ToolRegistry } from '../../tools/registry.js';
import type { RunContext } from './runtime.js';

/** How long a page that no tool is declared for gets to register one. */
const undeclaredPageMs = 2000;

/** Every message and model call stores a page record, so it names about this many tools at most. */
const mostRecorded = 50;

/** The record tells when a page's tools have arrived. Of very many, the last from each origin stand for the rest. */
export function currentPage(registry: ToolRegistry): PageRecord {
  const all = registry.list().filter(canRun);
  const counts = new Map<string | undefined, number>();
  const isAmongLast = ({ definition: { origin } }: RegisteredTool): boolean => {
    const count = (counts.get(origin) ?? 0) + 1;
    counts.set(origin, count);
    return count <= (origin ? 2 : mostRecorded);
  };
  const tools = all.length > mostRecorded ? all.reverse().filter(isAmongLast).reverse() : all;
  return { path: pathOf(globalThis.location?.href), tools: tools.map(({ name }) => name) };
}

/** For a listener that looks through all the tools: it is called once for all the changes that are made in one go. */
export function afterChanges({ changes }: ToolRegistry): Subscribe {
  return (listener) => {
    let latest = 0;
    return changes.subscribe(() => {
      const change = ++latest;
      queueMicrotask(() => change === latest && listener());
    });
  };
}

/** A hash that starts with a slash is a single-page route. */
export function pathOf(address: string | undefined): string {
  try {
    const { pathname, hash } = new URL(address ?? '', globalThis.location?.href);
    return pathname + (/^#!?\/[^?]*/.exec(hash)?.[0] ?? '');
  } catch {
    return '';
  }
}

/** Resolves to whether `isMet` came to hold in time. It polls, for conditions that fire no event. */
export async function pollFor({ settings, signal }: RunContext, isMet: () => unknown): Promise<boolean> {
  let isOver = false;
  const poll = async (): Promise<void> => {
    while (!isOver && !(await isMet())) await sleep(50, signal);
  };
  const outcome = await within(poll(), { timeoutMs: settings().limits.toolTimeoutMs, signal });
  isOver = true;
  return outcome !== gaveUp;
}

/** Waits for the site owner's `pageReady`. A page that is never ready fails the run, and Retry waits again. */
export async function waitForData(context: RunContext): Promise<void> {
  const { pageReady } = context.settings();
  const notReady = (cause: string): never => {
    throw new AgentError('page_not_ready', `The page's pageReady function ${cause}`);
  };
  if (!pageReady) return;
  const isReady = await pollFor(context, async () => (await pageReady()) !== false).catch((error) =>
    notReady(`failed: ${messageOf(error)}`),
  );
  if (!isReady) notReady('did not say in time that the page is ready.');
}

/**
 * Pages register their tools late. Before a model is shown a page that the run has just arrived on,
 * this waits a bounded time: after a reload for the tools that it had, and elsewhere for the new ones.
 */
export async function pageIsReady(context: RunContext): Promise<void> {
  await waitForData(context);
  const { tools, signal } = context;
  const before = context.run().page;
  const { path } = currentPage(tools);
  if (path === before.path && !context.isNewToPage) return;

  const declared = (): string[] =>
    tools.list().flatMap(({ name, definition: { page } }) => (page && pathOf(page) === path ? name : []));
  const isHere = (name: string): boolean => !!tools.runnable(name);
  const hasNewTool = (): boolean => currentPage(tools).tools.some((name) => !before.tools.includes(name));
  const wait = (isMet: () => boolean, timeoutMs: number): Promise<boolean> =>
    until(isMet, afterChanges(tools), { timeoutMs, signal });

  const { toolWaitMs } = context.settings().recovery;
  if (path === before.path) await wait(() => before.tools.every(isHere), toolWaitMs);
  else {
    await wait(() => declared().length > 0 || hasNewTool(), Math.min(toolWaitMs, undeclaredPageMs));
    await wait(() => declared().every(isHere), toolWaitMs);
  }
  // A route whose code came late has only now begun to load its data.
  await waitForData(context);
  context.isNewToPage = false;
}
