export type { WorkflowState } from '../../tools/definition.js';
