import { isObject, type Json } from '../../base/json.js';

/** Data as one line for a person: `id: A-1, items: [lamp, vase]`. */
export function describeData(value: Json, length: number): string {
  const write = (item: Json, isOuter = false): string => {
    if (typeof item !== 'object' || item === null) return String(item).slice(0, length + 1);
    const parts = Object.entries(item)
      .slice(0, length)
      .map(([key, part]) => (isObject(item) ? `${key}: ${write(part)}` : write(part)));
    return isOuter ? parts.join(', ') : `[${parts.join(', ').slice(0, length + 1)}]`;
  };
  const characters = [...write(value, true).replace(/\s+/g, ' ')];
  return characters.slice(0, length).join('') + (characters.length > length ? '…' : '');
}
