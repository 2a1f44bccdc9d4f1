// The browser's own decoders all parse HTML, which Trusted Types forbids, and the whole table is larger than
// the lexer. These names are known without it.
const names = 'amp lt gt quot apos nbsp copy reg deg times middot ndash mdash hellip euro rarr';
const signs = '&<>"\'\u00a0©®°×·–—…€→';
const common = new Map(names.split(' ').map((name, index) => [name, signs.charAt(index)]));

let table: typeof import('./entity-table.js') | undefined;

/** Fetches the table of all names, and tells whether that worked. */
export async function loadEntities(): Promise<boolean> {
  table ??= await import('./entity-table.js').catch(() => table);
  return Boolean(table);
}

/** Decodes character references once. A name that needs the missing table stays, and `onRare` is called. */
export function decodeEntities(text: string, onRare: () => void): string {
  return text.replace(/&(?:#(\d{1,7}|x[\da-f]{1,6})|([a-z][a-z\d]{1,31}));/gi, (whole, number, name) => {
    if (name) {
      const known = common.get(name) ?? table?.decodeHTMLStrict(whole);
      if (!known) onRare();
      return known ?? whole;
    }
    const code = Number(`0${number}`);
    const valid = code > 0 && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
    return String.fromCodePoint(valid ? code : 0xfffd);
  });
}
