import { callsOf } from '../../kernel/fold/queries.js';
import type { RunContext } from '../../kernel/loop/runtime.js';
import type { RegisteredTool } from '../../tools/registry.js';
import { isAccepted, stepsOf } from './steps.js';

/** The `followedBy` tools that these scripts must still call. One is no longer owed once it has succeeded or been denied. */
export function owedFollowUps(
  { run, tools }: RunContext,
  scripts: readonly string[],
): { tool: RegisteredTool; name: string }[] {
  const owed = new Map<string, RegisteredTool>();
  const toolsByAddress = new Map<string, RegisteredTool | undefined>();
  for (const script of callsOf(run(), { calls: scripts }).filter(isAccepted)) {
    const settled = callsOf(run(), script.accepted).filter(
      ({ status }) => status === 'succeeded' || status === 'denied',
    );
    for (const { tool: name, address, status } of settled) {
      owed.delete(name);
      if (!toolsByAddress.has(address)) toolsByAddress.set(address, tools.get(address));
      const tool = toolsByAddress.get(address);
      if (tool && status === 'succeeded')
        for (const next of tool.definition.followedBy ?? []) owed.set(next, tool);
    }
    for (const { tool = '', status } of stepsOf(run(), script)) if (status === 'denied') owed.delete(tool);
  }
  return [...owed].map(([name, tool]) => ({ tool, name }));
}
