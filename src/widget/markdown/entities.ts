// The browser's own decoders all parse HTML, which Trusted Types forbids, and the whole table would
// outweigh the widget. These are Latin-1, in code point order from U+00A0, and the common signs.
const latin =
  'nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr deg plusmn sup2 sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 iquest Agrave Aacute Acirc Atilde Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml Igrave Iacute Icirc Iuml ETH Ntilde Ograve Oacute Ocirc Otilde Ouml times Oslash Ugrave Uacute Ucirc Uuml Yacute THORN szlig agrave aacute acirc atilde auml aring aelig ccedil egrave eacute ecirc euml igrave iacute icirc iuml eth ntilde ograve oacute ocirc otilde ouml divide oslash ugrave uacute ucirc uuml yacute thorn yuml';
const signNames =
  'amp lt gt quot apos ndash mdash lsquo rsquo ldquo rdquo bull hellip euro trade larr uarr rarr darr harr minus ne le ge asymp infin check ensp emsp thinsp';
const signs = '&<>"\'–—‘’“”•…€™←↑→↓↔−≠≤≥≈∞✓\u2002\u2003\u2009';

const named = new Map([
  ...latin.split(' ').map((name, index) => [name, String.fromCharCode(0xa0 + index)] as const),
  ...signNames.split(' ').map((name, index) => [name, signs.charAt(index)] as const),
]);

/** Decodes character references once. A name that is not known stays as it was written. */
export function decodeEntities(text: string): string {
  return text.replace(/&(?:#(\d{1,7}|x[\da-f]{1,6})|(\w+));/gi, (whole, number?: string, name = '') => {
    if (!number) return named.get(name) ?? whole;
    const code = Number(`0${number}`);
    const valid = code > 0 && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
    return String.fromCodePoint(valid ? code : 0xfffd);
  });
}
