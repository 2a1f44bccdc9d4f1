export * from '../sdk/index.js';
export * from './index.js';
