export type { ToolTarget } from '../shared/imported-tools.js';
export { connectOpenApi, type OpenApiConnection } from './connect-open-api.js';
export type { OpenApiOperation, OpenApiOptions } from './options.js';
