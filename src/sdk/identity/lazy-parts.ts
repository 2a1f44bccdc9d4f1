import { LazyPart } from '../lazy-part.js';

export const importer = new LazyPart('importing', () => import('../session/import-records.js'));
export const mover = new LazyPart('moving conversations', () => import('./move-sessions.js'));
