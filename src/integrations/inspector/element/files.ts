import { maxImportCharacters } from '../../../sdk/format/read-export.js';

/** A file's text. An export is Unicode, so one that seems to be anything else is damaged. */
export async function readText(file: File): Promise<string> {
  if (file.size > maxImportCharacters)
    throw new Error(`This cannot be imported: it is over ${maxImportCharacters / 1e6} MB.`);
  const { decodeText } = await import('../../../shared/decode-text.js');
  const decoded = decodeText(new Uint8Array(await file.arrayBuffer()));
  if (decoded && !decoded.legacyEncoding) return decoded.text;
  throw new Error('This cannot be imported: it is not UTF-8 text, or it is cut short.');
}

export function download(name: string, data: object | string): void {
  const text = typeof data === 'string' ? data : JSON.stringify(data);
  const href = URL.createObjectURL(new Blob([text], { type: 'application/json' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
