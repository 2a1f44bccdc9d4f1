/** The same reply, whose body is cancelled and fails with `tooLarge` once it passes `maxBytes`. */
export function bounded(response: Response, maxBytes: number, tooLarge: () => Error): Response {
  if (!response.body || [204, 205, 304].includes(response.status)) return response;
  let bytes = 0;
  const counter = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      bytes += chunk.length;
      if (bytes > maxBytes) throw tooLarge();
      controller.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counter), response);
}

/** Rejects with the body's own error, which a browser's `response.arrayBuffer()` may replace. */
export async function readBytes({ body }: Response): Promise<ArrayBuffer> {
  const reader = body?.getReader();
  const pieces: BlobPart[] = [];
  for (let piece = await reader?.read(); piece?.value; piece = await reader?.read()) pieces.push(piece.value);
  return new Blob(pieces).arrayBuffer();
}

export const readText = async (response: Response): Promise<string> =>
  new TextDecoder().decode(await readBytes(response));

/** The HTTP statuses that turn a request away unread. Others, such as 408 and 409, may come after some of its work. */
export const refusingStatuses = [400, 401, 403, 404, 405, 406, 413, 415, 429];

/** A sender's bytes, in either alphabet of Base64, as a URL. */
export function dataUrl(base64: string, mediaType: unknown): string {
  const type = /^[\w.+-]+\/[\w.+-]+/.exec(String(mediaType))?.[0] ?? 'application/octet-stream';
  return `data:${type};base64,${base64.replaceAll('-', '+').replaceAll('_', '/')}`;
}
