export { loadEntities } from './entities.js';
export { MarkdownText } from './markdown-text.js';
export { spokenText } from './spoken-text.js';
