interface DecodedText {
  text: string;
  /** Set where the file does not say how it is encoded, and is not UTF-8. */
  guessed?: string;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what tells binary data from text
const binary = /[\x00-\x06\x0e-\x19\x1c-\x1f]/;

/** A file's text, or nothing if it is binary or in an encoding that cannot be told. */
export function decodeText(bytes: Uint8Array): DecodedText | undefined {
  const marked = { '255,254': 'utf-16le', '254,255': 'utf-16be' }[bytes.subarray(0, 2).join()];
  const text = decode(bytes, marked ?? 'utf-8');
  if (text !== undefined || marked) return text === undefined ? undefined : { text };
  const guessed = legacyEncodingOf(bytes);
  const legacy = decode(bytes, guessed);
  return legacy === undefined ? undefined : { text: legacy, guessed };
}

function decode(bytes: Uint8Array, encoding: string): string | undefined {
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    return binary.test(text) ? undefined : text;
  } catch {
    return undefined;
  }
}

/** "Größe" is valid GB18030 too. But Western accents stand alone, or by twos within a word of plain letters. */
function legacyEncodingOf(bytes: Uint8Array): string {
  const western = new TextDecoder('windows-1252').decode(bytes);
  const count = (pattern: RegExp) => western.match(pattern)?.join('').length ?? 0;
  const accents = count(/(?<!\P{ASCII})\P{ASCII}(?!\P{ASCII})|(?<=[A-Za-z])\P{ASCII}{2}(?=[a-z])/gu);
  return accents >= count(/\P{ASCII}/gu) / 2 ? 'Windows-1252' : 'GB18030';
}
