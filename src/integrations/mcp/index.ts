export type { OfferedTool, ToolTarget } from '../shared/imported-tools.js';
export { connectMcp, type McpConnection } from './connect-mcp.js';
export type { McpOptions } from './options.js';
