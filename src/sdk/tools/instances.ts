export { kindOf } from './to-json.js';
