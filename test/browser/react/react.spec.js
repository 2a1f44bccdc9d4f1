import { reactCases } from './cases.js';

reactCases(19, import.meta.url);
