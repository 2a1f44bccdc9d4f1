import { isObject, type Json, mapValues } from '../json.js';

/** Fits a value into about `room` characters. It stays JSON of the same shape, and says what is left out. */
export function shorten(value: Json, room: number): Json {
  const whole = JSON.stringify(value);
  if (whole.length <= room) return value;
  for (let items = Math.floor(room / 8); items > 0; items = Math.floor(items * 0.7)) {
    const clipped = clip(value, items, Math.max(200, items * 8));
    if (JSON.stringify(clipped).length <= room) return clipped;
  }
  return clip(whole, 0, Math.floor(room));
}

function clip(value: Json, items: number, characters: number): Json {
  if (typeof value === 'string' && value.length > characters) {
    // Half a surrogate pair is refused by strict servers.
    const kept = value.slice(0, characters).replace(/[\ud800-\udbff]$/, '');
    return `${kept}… (${value.length - kept.length} more characters not shown)`;
  }
  if (Array.isArray(value)) {
    const kept = value.slice(0, items).map((item) => clip(item, items, characters));
    return value.length > items ? [...kept, `… (${value.length - items} more items not shown)`] : kept;
  }
  return isObject(value) ? mapValues(value, (item) => clip(item, items, characters)) : value;
}

/** About four characters of English make a token, and about one of Chinese. */
export function estimateTokens(value: unknown): number {
  const text = JSON.stringify(value);
  const wide = text.length - text.replace(/[\u2e80-\uffff]+/g, '').length;
  return Math.ceil((text.length - wide) / 4 + wide);
}
