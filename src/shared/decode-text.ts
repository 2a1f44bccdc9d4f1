import iconv from 'iconv-lite';
import { chardet } from 'jschardet';

export interface DecodedText {
  /** With no byte order mark, and `\n` for each line end. */
  text: string;
  /** The encoding's name, unless it is a form of Unicode. A short file can be taken for the wrong one. */
  legacyEncoding?: string;
}

/** What editors and spreadsheets save. Rarer encodings would win short Western files: Hebrew's wins "Créé". */
const includeEncodings =
  `ascii utf-8 utf-16 utf-16-le utf-16-be utf-32 cp1250 cp1251 cp1252 cp1253 cp1254 cp1256
  cp874 koi8-r gb18030 big5 cp932 euc-jp cp949`.split(/\s+/);

/**
 * The text of a file, or nothing if it is binary or damaged. `named` is the encoding to use if it is not Unicode.
 * The detector's tables are large, so a browser imports this lazily.
 */
export function decodeText(bytes: Uint8Array, named?: string): DecodedText | undefined {
  // The detector names no encoding for a file that starts like an image or a program, as "BMI,age" does.
  const detected =
    chardet.detect(bytes, { includeEncodings, maxBytes: bytes.length || 1 }).encoding ?? 'utf-8';
  const legacyEncoding = /^(utf|ascii)/i.test(detected) ? undefined : (named ?? detected);
  // Both byte order marks are reported as "UTF-16".
  const defaultEncoding = bytes[0] === 0xfe ? 'utf-16be' : undefined;
  try {
    const text = iconv.decode(bytes, legacyEncoding ?? detected, { fatal: true, defaultEncoding });
    return text.includes('\0') ? undefined : { text: text.replace(/\r\n?/g, '\n'), legacyEncoding };
  } catch {
    return undefined;
  }
}
