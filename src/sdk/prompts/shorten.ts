import { isObject, type Json, mapValues } from '../json.js';

/** Words to add at a cut, given its place as a JSON Pointer and how much of that value was kept. */
export type CutNote = (path: string, offset: number) => string;

/** Fits a value into about `room` characters. It stays JSON of the same shape, and says what is left out. */
export function shorten(value: Json, room: number, note: CutNote = () => ''): Json {
  const whole = JSON.stringify(value);
  if (whole.length <= room) return value;

  const clip = (value: Json, items: number, path: string): Json => {
    if (typeof value === 'string') {
      const kept = startOf(value, Math.max(200, items * 8));
      const cut = kept === value ? value : cutText(value, kept, note(path, kept.length));
      return cut.length < value.length ? cut : value;
    }
    if (Array.isArray(value)) {
      const kept = value.slice(0, items).map((item, index) => clip(item, items, `${path}/${index}`));
      const left = value.length - items;
      return left > 0 ? [...kept, `… (${left} more items not shown${note(path, items)})`] : kept;
    }
    return isObject(value) ? mapValues(value, (item, key) => clip(item, items, pathTo(path, key))) : value;
  };
  for (let items = Math.floor(room / 8); items > 0; items = Math.floor(items * 0.7)) {
    const clipped = clip(value, items, '');
    if (JSON.stringify(clipped).length <= room) return clipped;
  }

  // No shape fits, so the start of its text has to do.
  const text = typeof value === 'string' ? value : whole;
  for (let length = Math.floor(room); ; length = Math.floor(length * 0.8)) {
    const kept = startOf(text, length);
    const cut = cutText(text, kept, note('', text === value ? kept.length : 0));
    if (length < 1 || JSON.stringify(cut).length <= room) return cut;
  }
}

const cutText = (text: string, kept: string, note: string): string =>
  `${kept}… (${text.length - kept.length} more characters not shown${note})`;

/** Never ends on half a surrogate pair, which strict servers refuse. */
export function startOf(text: string, length: number): string {
  return text.length > length ? text.slice(0, length).replace(/[\ud800-\udbff]$/, '') : text;
}

export function pathTo(path: string, key: string): string {
  return `${path}/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`;
}

/** Providers charge for an image by its pixels, not by the length of its data. */
const imageAsText = ' '.repeat(4 * 1200);

/** About four characters of English make a token, and about one of Chinese. */
export function estimateTokens(value: unknown): number {
  const text = JSON.stringify(value).replace(/"image_url":\{"url":"data:[^"]*/g, imageAsText);
  const wide = text.length - text.replace(/[\u2e80-\uffff]+/g, '').length;
  return Math.ceil((text.length - wide) / 4 + wide);
}
