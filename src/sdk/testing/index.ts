export * from './check-journal.js';
export * from './scripted-model.js';
