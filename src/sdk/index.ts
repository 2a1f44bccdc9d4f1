export type { Agent, AgentEvents, Session, SessionExport } from './agent.js';
export { createAgent } from './create-agent.js';
export { AgentError, type Fault, ToolError } from './errors.js';
export { indexedDbJournal } from './journal/indexed-db-journal.js';
export type { Journal, SessionInfo } from './journal/journal.js';
export { memoryJournal } from './journal/memory-journal.js';
export type { Json } from './json.js';
export type { Model, ModelMessage, ModelRequest, ModelTool } from './model/model.js';
export type { AgentOptions, AgentSettings, ModelSettings, Recovery } from './options.js';
export type { Limits } from './state/limits.js';
export type {
  Answer,
  CallState,
  Choice,
  Pending,
  PlanState,
  RunPart,
  RunResult,
  RunState,
  SessionState,
  StepState,
  StreamingReply,
  Usage,
  WorkStatus,
} from './state/session-state.js';
export {
  defineTool,
  type Effect,
  type Navigation,
  type Reconciliation,
  type Schema,
  type Tool,
  type ToolContext,
} from './tools/definition.js';
