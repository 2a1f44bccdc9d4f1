import type { SessionEvent } from '../format/events.js';
import type { CallKind } from '../kernel/call-kind.js';
import type { Call, CallsByKind } from '../kernel/fold/call.js';
import { toolKind } from '../kernel/tool-kind.js';
import { readKind } from './long-context/read-kind.js';
import { planKind } from './plans/plan-kind.js';
import { questionKind } from './questions/question-kind.js';
import { controlKind, subAgentKind } from './sub-agents/sub-agent-kind.js';
import { taskKind } from './tasks/task-kind.js';
import { searchKind } from './tool-search/search-kind.js';
import { withdrawalKind } from './waiting-cards/waiting-cards.js';
import { workflowKind } from './workflows/workflow-kind.js';

/**
 * Every kind of call, by its stored name. A feature adds its type to `CallsByKind`, and the compiler then asks
 * for its line here. A model is offered built-in tools in this order.
 */
export const callKinds: { [Name in keyof CallsByKind]: CallKind<CallsByKind[Name]> } = {
  tool: toolKind,
  plan: planKind,
  task: taskKind,
  question: questionKind,
  workflow: workflowKind,
  'sub-agent': subAgentKind,
  control: controlKind,
  read: readKind,
  withdrawal: withdrawalKind,
  search: searchKind,
};

export const kindOf = (call: Call): CallKind => callKinds[call.kind];

const storedKinds = Object.entries(callKinds).flatMap(([name, kind]) => (kind.startsAsTool ? [] : name));

/** A stored event that brings a call of any other kind counts as damaged. */
export function hasKnownKinds(event: SessionEvent): boolean {
  if (event.type === 'message') return storedKinds.includes(event.externalCall?.kind ?? 'tool');
  if (event.type === 'call-added') return storedKinds.includes(event.added.kind);
  if (event.type === 'background-reported' || !('calls' in event)) return true;
  return event.calls.every(({ kind }) => storedKinds.includes(kind));
}
