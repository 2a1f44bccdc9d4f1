import { robin } from '../../accounts.js';
import { t } from '../../language.js';
import { type KeyValueStorage, memoryStorage } from '../data/saved-value.js';
import { showNotice } from './notices.js';

/** The signed-in account's part of `localStorage`, or memory and a notice where that is denied. */
export function openStorage(): KeyValueStorage {
  try {
    localStorage.setItem('sales-demo.writable', 'true');
    const { account } = document.body.dataset;
    // The first account has the plain keys, and so whatever was saved here without one.
    const prefix = account === robin.id ? '' : `${account}.`;
    return {
      getItem: (key) => localStorage.getItem(prefix + key),
      setItem: (key, value) => localStorage.setItem(prefix + key, value),
    };
  } catch {
    showNotice(
      t('Storage is off.', '存储已关闭。'),
      t(
        'Refunds, charts and filters will last only until you leave this page.',
        '退款、图表和筛选只会保留到你离开此页面。',
      ),
    );
    return memoryStorage();
  }
}
