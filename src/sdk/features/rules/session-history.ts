export { wordsOfVisitor } from './sources.js';
