import { LazyPart } from '../base/lazy-part.js';

export const importer = new LazyPart('importing', () => import('../format/import-records.js'));
export const mover = new LazyPart('moving conversations', () => import('./move-sessions.js'));
