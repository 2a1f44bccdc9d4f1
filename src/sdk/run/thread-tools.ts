import type { Run, Thread } from '../state/conversation.js';
import { stepOf } from '../state/queries.js';
import type { RegisteredTool, ToolRegistry } from '../tools/registry.js';

/** The tools that a thread may use now. A child has those its step lists, or else its parent's reads. */
export function toolsOf(run: Run, thread: Thread, registry: ToolRegistry): RegisteredTool[] {
  const parent = run.threads.get(run.calls.get(thread.id)?.thread ?? '');
  if (!parent) return registry.list();
  if (run.calls.get(thread.id)?.task) return [];
  const listed = stepOf(run, thread)?.tools;
  return toolsOf(run, parent, registry).filter(
    ({ name, effect }) => listed?.includes(name) ?? effect === 'read',
  );
}
