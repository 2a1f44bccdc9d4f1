import { AgentError } from '../../../sdk/index.js';

const byteOrderMarks: Record<string, string> = { '255,254': 'utf-16le', '254,255': 'utf-16be' };

function decode(bytes: Buffer, encoding: string): string | undefined {
  try {
    // Some releases of Node take windows-1252 for Latin-1, and so lose € and curly quotes, unless streaming.
    const decoder = new TextDecoder(encoding, { fatal: true });
    return decoder.decode(bytes, { stream: true }) + decoder.decode();
  } catch {
    return undefined;
  }
}

/** Text in UTF-8, or in the encoding that the file or the user names. It never guesses. */
export function decodeFile(bytes: Buffer, file: string, isHtml: boolean, given?: string): string {
  const marked = byteOrderMarks[bytes.subarray(0, 2).join()];
  const declared = isHtml && /<meta[^>]*charset=["']?([\w-]+)/i.exec(bytes.toString('latin1', 0, 2048))?.[1];
  for (const encoding of marked ? [marked] : ['utf-8', declared, given]) {
    const text = encoding ? decode(bytes, encoding) : undefined;
    if (text === undefined) continue;
    if (!text.includes('\0')) return text;
    throw new AgentError('invalid_document', `${file} holds NUL bytes, so it is not text. Save it as UTF-8.`);
  }
  const message = `${file} is not ${given ? `UTF-8 or ${given}` : 'UTF-8'} text. Save it as UTF-8, or name its encoding, such as --encoding gb18030 or --encoding windows-1252.`;
  throw new AgentError('invalid_document', message);
}
