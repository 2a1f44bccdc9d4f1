import type { Json } from '../../base/json.js';
import type { Change } from '../../tools/definition.js';

/** What a tool's `describe` said of a call. */
export interface Described {
  summary: string;
  changes?: Change[];
  /** The receipt's words for a success. */
  done?: string;
}

const written = (value?: Json): string =>
  value === undefined ? '–' : typeof value === 'string' ? value : JSON.stringify(value);

/** Such as `Desk lamp (Price: 20 → 22)`. Nothing is cut, since an approval lasts only while this line stays the same. */
export function asOneLine({
  summary = '',
  changes,
}: {
  summary?: string;
  changes?: readonly Change[];
}): string {
  const parts = changes?.map(({ field, from, to }) => `${field}: ${written(from)} → ${written(to)}`);
  return parts?.length ? `${summary} (${parts.join(', ')})` : summary;
}
