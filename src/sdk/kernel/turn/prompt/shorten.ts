import { isObject, type Json } from '../../../base/json.js';
import { mayHoldBinary, withoutBinary } from '../../../tools/binary-data.js';

/** Words to add at a cut, given its place as a JSON Pointer and how much of that value was kept. */
export type CutNote = (path: string, offset: number) => string;

/**
 * Fits a value into about `room` characters. It stays JSON of the same shape, and says what is left out.
 * Binary data is always left out, and `advice` ends the note that stands for it.
 */
export function shorten(given: Json, room: number, note: CutNote = () => '', advice?: string): Json {
  const json = JSON.stringify(given);
  const value = mayHoldBinary(json) ? withoutBinary(given, advice) : given;
  const whole = value === given ? json : JSON.stringify(value);
  if (whole.length <= room) return value;

  const keysOf = new Map<object, string[]>();
  /** Gives up as soon as it is past the room, so that a try costs no more than that. */
  const clipTo = (items: number, fields: number): Json | undefined => {
    let left = room;
    const clip = (value: Json, path: string): Json => {
      if (left-- < 0) return null;
      if (typeof value === 'string') {
        const kept = startOf(value, Math.max(200, items * 8));
        left -= kept.length;
        const cut = kept === value ? value : cutText(value, kept, note(path, kept.length));
        return cut.length < value.length ? cut : value;
      }
      if (Array.isArray(value)) {
        const kept = value.slice(0, items).map((item, index) => clip(item, `${path}/${index}`));
        const more = value.length - items;
        return more > 0 ? [...kept, `… (${more} more items not shown${note(path, items)})`] : kept;
      }
      if (!isObject(value)) return value;
      const keys = keysOf.get(value) ?? Object.keys(value);
      keysOf.set(value, keys);
      const kept: [string, Json][] = [];
      for (const key of keys) {
        if (left < 0 || kept.length === fields) break;
        left -= key.length + 3;
        kept.push([key, clip(value[key] as Json, pathTo(path, key))]);
      }
      const more = keys.length - fields;
      if (more > 0) kept.push(['…', `(${more} more entries not shown${note(path, fields)})`]);
      return Object.fromEntries(kept);
    };
    const clipped = clip(value, '');
    return left >= 0 && JSON.stringify(clipped).length <= room ? clipped : undefined;
  };
  // Every field is kept if that can be done. If not, an object that is keyed by id is cut as a list is.
  const fewestFields = clipTo(1, Infinity) === undefined ? 20 : Infinity;
  for (let items = Math.floor(room / 8); items > 0; items = Math.floor(items * 0.7)) {
    const clipped = clipTo(items, Math.max(items, fewestFields));
    if (clipped !== undefined) return clipped;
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

/** Keeps quoted data from closing the block that it stands in, such as `<status>`. */
export const escapeTags = (text: string): string => text.replaceAll('</', '<\\/');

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
