export { type PageToolsOptions, pageTools } from './page-tools.js';
