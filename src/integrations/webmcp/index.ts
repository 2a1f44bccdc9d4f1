export type { OfferedTool, ToolTarget } from '../shared/import-options.js';
export { connectWebMcp, type WebMcpConnection, type WebMcpOptions } from './connect-web-mcp.js';
export { type Publication, type PublishOptions, publishTools } from './publish-tools.js';
