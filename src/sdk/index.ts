export type { Agent, AgentEvents, CallOptions, SendOptions, Session, SessionExport } from './agent.js';
export { type Attachment, attachmentLimits } from './attachments.js';
export { createAgent } from './create-agent.js';
export { AgentError, type Fault, ToolError } from './errors.js';
export { indexedDbJournal } from './journal/indexed-db-journal.js';
export type { Journal, SessionInfo } from './journal/journal.js';
export { memoryJournal } from './journal/memory-journal.js';
export type { Json } from './json.js';
export type { Model, ModelMessage, ModelRequest, ModelTool } from './model/model.js';
export { callEndpoint } from './model/post-to-endpoint.js';
export type {
  AgentOptions,
  AgentSettings,
  ApprovalRequest,
  Approver,
  ModelSettings,
  Recovery,
} from './options.js';
export type { Check, Finding, Rule } from './policy/rule.js';
export type { Limits } from './state/limits.js';
export type {
  Answer,
  CallOutcome,
  CallState,
  Figure,
  Pending,
  PlanState,
  Rating,
  Receipt,
  ReceiptItem,
  RunPart,
  RunResult,
  RunState,
  ScriptState,
  SessionState,
  StepState,
  StreamingReply,
  Usage,
  WorkStatus,
} from './state/session-state.js';
export type { Connection, Identity, Navigation, Source, ToolContext, ToolQuestion } from './tools/context.js';
export { defineSubAgent, type SubAgentDefinition } from './tools/define-sub-agent.js';
export {
  defineTool,
  defineWorkflow,
  type Effect,
  type Reconciliation,
  type Schema,
  type Tool,
} from './tools/definition.js';
export { assertTool, type ToolInfo } from './tools/tool-info.js';
export type { WorkflowStep } from './tools/workflow.js';
