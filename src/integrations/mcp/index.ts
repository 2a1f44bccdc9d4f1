export type { OfferedTool, ToolTarget } from '../shared/import-options.js';
export { connectMcp, type McpConnection } from './connect-mcp.js';
export type { McpOptions } from './options.js';
