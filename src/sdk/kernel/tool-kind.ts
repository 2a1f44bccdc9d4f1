import { waitsForOtherWrite } from '../features/sub-agents/queries.js';
import type { CallKind } from './call-kind.js';
import { limitEnding } from './decide/limits.js';
import { end } from './decide/schedule.js';
import type { ToolCall } from './fold/call.js';

/** A call of a registered tool. It has no `perform`, because only the gate runs one. */
export const toolKind: CallKind<ToolCall> = {
  overLimit: (run, _, limits) =>
    run.usage.toolCalls >= limits.toolCalls ? end(limitEnding(run, 'toolCalls', limits)) : undefined,
  moves: (run, call) =>
    call.status === 'pending' && !waitsForOtherWrite(run, call) ? [{ type: 'tool', id: call.id }] : [],
  view: (_, { tool, summary, dialogue, progress, status }) => ({
    tool: summary ? undefined : tool,
    parts: dialogue?.map((turn) => ({ kind: 'question', ...turn })),
    ...(progress && status === 'running' && { progress }),
  }),
};
