export { loadEntities } from './entities.js';
export { markFigures } from './mark-figures.js';
export { MarkdownText } from './markdown-text.js';
export { spokenText } from './spoken-text.js';
