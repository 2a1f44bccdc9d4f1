import { maxImportCharacters } from '../../../sdk/format/read-export.js';

/** The text of an exported session. It is JSON, so UTF-8 or, if Windows saved it again, UTF-16. */
export async function readExportFile(file: File): Promise<string> {
  if (file.size > maxImportCharacters)
    throw new Error(`This cannot be imported: it is over ${maxImportCharacters / 1e6} MB.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new Error('This cannot be imported: it is not UTF-8 text, or it is cut short.');
  }
}

export function download(name: string, data: object | string): void {
  const text = typeof data === 'string' ? data : JSON.stringify(data);
  const href = URL.createObjectURL(new Blob([text], { type: 'application/json' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
