export * from './check-journal.js';
export * from './scripted-model.js';
export * from './scripted-run.js';
export type { TestAnswers, TestOptions } from './test-session.js';
export * from './test-tool.js';
