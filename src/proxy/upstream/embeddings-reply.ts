import { parseJson } from '../../sdk/base/json.js';
import type { Answer } from './call.js';
import { listed } from './events.js';

/** The official client asks for base64 and decodes whatever comes, but some providers send only numbers. */
export async function* asBase64(pieces: Answer['pieces']): Answer['pieces'] {
  for await (const piece of pieces) {
    const document = parseJson(piece);
    const plain = listed(Object(document).data).filter(({ embedding }) => Array.isArray(embedding));
    for (const item of plain) {
      item.embedding = Buffer.from(Float32Array.from(item.embedding as number[]).buffer).toString('base64');
    }
    yield plain.length ? JSON.stringify(document) : piece;
  }
}
