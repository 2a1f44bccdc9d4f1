import { until } from '../base/waiting.js';
import type { SessionLog } from '../journal/session-log.js';
import { owedCancels } from '../kernel/fold/remote-work.js';
import { followCancels } from '../kernel/loop/follow-cancels.js';
import type { AgentRuntime } from '../kernel/loop/runtime.js';
import { abandonEvents } from './user-actions.js';

/** Delivers the cancels that a session owes, open or not. Gives whether all were acknowledged before `signal` aborted. */
export async function deliverOwedCancels(
  agent: AgentRuntime,
  log: SessionLog,
  signal: AbortSignal,
): Promise<boolean> {
  const following = new AbortController();
  followCancels({ ...agent, log, signal: following.signal });
  const isDelivered = await until(() => !owedCancels(log.state).length, log.changes.subscribe, { signal });
  following.abort();
  agent.tab.post({ type: 'appended', session: log.id });
  return isDelivered;
}

/** The same after stopping all of its runs, so that deleting it strands nothing. */
export async function endOpenWork(
  agent: AgentRuntime,
  log: SessionLog,
  signal: AbortSignal,
): Promise<boolean> {
  await log.commitFact((state) => abandonEvents(state, agent));
  agent.tab.post({ type: 'appended', session: log.id });
  return deliverOwedCancels(agent, log, signal);
}
