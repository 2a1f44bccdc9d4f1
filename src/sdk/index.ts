export type * from './api/agent.js';
export type { Attachment } from './api/attachments.js';
export { createAgent } from './api/create-agent.js';
export { callEndpoint, indexedDbJournal } from './api/lazy-engine.js';
export { attachmentLimits, type Limits } from './api/limits.js';
export type * from './api/options.js';
export type * from './api/saved-task.js';
export type * from './api/session-state.js';
export { AgentError, type Fault, ToolError } from './base/errors.js';
export type { Json } from './base/json.js';
export type { Check, Finding, Rule } from './features/rules/rule.js';
export { defineSubAgent, type SubAgentDefinition } from './features/sub-agents/define-sub-agent.js';
export type { Journal, SessionInfo } from './journal/journal.js';
export { memoryJournal } from './journal/memory-journal.js';
export type { Model, ModelMessage, ModelRequest, ModelTool } from './model/model.js';
export { assertTool } from './tools/check-tool.js';
export type * from './tools/context.js';
export type {
  Change,
  DescribeContext,
  Description,
  Effect,
  Reconciliation,
  Schema,
  Tool,
  ToolInfo,
  WorkflowStep,
} from './tools/definition.js';
export { defineTool, defineWorkflow } from './tools/definition.js';
