export type { OfferedTool, ToolTarget } from '../shared/imported-tools.js';
export { connectWebMcp, type WebMcpConnection, type WebMcpOptions } from './connect-web-mcp.js';
export { type Publication, type PublishOptions, publishTools } from './publish-tools.js';
