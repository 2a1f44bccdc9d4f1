import { fold } from './field.js';

/** The number in an amount such as `$1,200.50` or `1 200,5 €`, or undefined for other text. */
function amountIn(text: string): number | undefined {
  const [, sign, whole = '', fraction = '0'] =
    /^[^\d.,−-]*([−-])?[^\d.,]*([1-9]\d{0,2}(?:[\s.,'’]\d{3})+|\d+)(?:[.,](\d+))?\D*$/.exec(text) ?? [];
  if (!whole) return undefined;
  const point = (1.5).toLocaleString(pageLocale())[1] ?? '.';
  // In `1.200`, only the page's language tells a decimal point from a separator of thousands.
  const isDecimal = fraction === '0' && whole.split(point).length === 2;
  const digits = isDecimal ? whole.replace(point, '.') : `${whole.replace(/\D/g, '')}.${fraction}`;
  return Number(digits) * (sign ? -1 : 1);
}

export function pageLocale(): string | undefined {
  try {
    return Intl.getCanonicalLocales(document.documentElement.lang)[0];
  } catch {
    return undefined;
  }
}

const groupsIn = (text: string): string[] => fold(text).match(/[^\s()./:-]+/g) ?? [];

/** The places at which one group of characters ends and the next begins. */
const breaksIn = (groups: string[]): number[] => {
  let length = 0;
  return groups.map((group) => (length += group.length));
};

/**
 * Whether a mask or a formatter only changed how the text is written. `5551234` may become `555-1234`
 * and `5` may become `$5.00`, but not `1234` `12.34`, nor `1/2/2025` `12/20/25`.
 */
export function isSameText(shown: string, wanted: string): boolean {
  if (fold(shown) === fold(wanted)) return true;
  if (shown.length > 100) return false;
  if (/^-?(0|[1-9]\d*)(\.\d+)?$/.test(wanted)) {
    const amount = amountIn(shown);
    if (amount !== undefined || /\D/.test(wanted)) return amount === Number(wanted);
  }
  const [got, given] = [groupsIn(shown), groupsIn(wanted)];
  if (!/\d/.test(wanted) || got.join('') !== given.join('')) return false;
  if (got.length === 1) return !/^-|^\D*\d+\.\d+\D*$/.test(wanted);
  return breaksIn(given).every((place) => breaksIn(got).includes(place));
}
