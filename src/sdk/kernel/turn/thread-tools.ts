import { addressIn } from '../../features/sub-agents/queries.js';
import type { RegisteredTool } from '../../tools/registry.js';
import type { Run, Thread } from '../fold/conversation.js';
import { fixedTaskOf } from '../fold/queries.js';
import type { AgentRuntime } from '../loop/runtime.js';

/**
 * The tools that a thread may use now. A sub-agent has its own. An `askModel` has those it lists,
 * or else its parent's reads. At the greatest depth there are no sub-agents among them.
 */
export function toolsOf(run: Run, thread: Thread, runtime: AgentRuntime): RegisteredTool[] {
  const mayNest = thread.depth < runtime.settings().limits.depth;
  return granted(run, thread, runtime).filter(({ definition }) => mayNest || !definition.subAgent);
}

function granted(run: Run, thread: Thread, runtime: AgentRuntime): RegisteredTool[] {
  const { tools } = runtime;
  const call = run.calls.get(thread.id);
  const parent = run.threads.get(call?.thread ?? '');
  if (!call || !parent) return tools.list();
  if (fixedTaskOf(call)) return [];
  if (call.kind === 'sub-agent') {
    const subAgent = tools.runnable(call.address);
    // The page may have registered other tools since it started. A sub-agent that was scheduled as a read
    // still gets only reads, and a name must still lead to the same address.
    const stillFits = ({ name, address, effect }: RegisteredTool): boolean =>
      (call.writes || effect === 'read') && address === addressIn(thread, name);
    return subAgent ? tools.toolsOf(subAgent).filter(stillFits) : [];
  }
  const listed: string[] | undefined = Object(call.args).tools;
  return granted(run, parent, runtime).filter(
    ({ name, effect }) => (listed?.includes(name) ?? effect === 'read') && (call.writes || effect === 'read'),
  );
}
