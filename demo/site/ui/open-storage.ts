import { type KeyValueStorage, memoryStorage } from '../data/saved-value.js';
import { showNotice } from './notices.js';

/** `localStorage`, or memory and a notice where that is denied. */
export function openStorage(): KeyValueStorage {
  try {
    localStorage.setItem('sales-demo.writable', 'true');
    return localStorage;
  } catch {
    showNotice('Storage is off.', 'Refunds, charts and filters will last only until you leave this page.');
    return memoryStorage();
  }
}
