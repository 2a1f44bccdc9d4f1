export * from './check-journal.js';
export * from './scripted-model.js';
export * from './scripted-run.js';
export type { TestOptions } from './test-session.js';
export * from './test-tool.js';
