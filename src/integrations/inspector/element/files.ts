import { maxImportCharacters } from '../../../sdk/journal/read-export.js';

/** A file's text. Windows shells write UTF-16, and say so in the first two bytes. */
export async function readText(file: File): Promise<string> {
  if (file.size > maxImportCharacters)
    throw new Error(`This cannot be imported: it is over ${maxImportCharacters / 1e6} MB.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const encoding = { '255,254': 'utf-16le', '254,255': 'utf-16be' }[bytes.subarray(0, 2).join()] ?? 'utf-8';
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
