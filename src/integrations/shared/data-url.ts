/** A sender's bytes, in either alphabet of Base64, as a URL. */
export function dataUrl(base64: string, mediaType: unknown): string {
  const type = /^[\w.+-]+\/[\w.+-]+/.exec(String(mediaType))?.[0] ?? 'application/octet-stream';
  return `data:${type};base64,${base64.replaceAll('-', '+').replaceAll('_', '/')}`;
}
