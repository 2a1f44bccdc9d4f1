import type { PinnedRequest } from '../guards/pinned-request.js';

/** The most that a request can cost. */
export interface TokenBounds {
  input: number;
  output: number;
}

/** Providers bill an image by its pixels, and their bytes say nothing of those. */
const imageTokens = 5000;
/** For the instructions that a provider adds to explain tools. */
const toolPreambleTokens = 600;

/** No tokenizer makes more tokens than a text has bytes. A kinder guess could be beaten with chosen text. */
export function tokenBounds({ body }: PinnedRequest): TokenBounds {
  let input = Buffer.byteLength(JSON.stringify(body)) + (body.tools ? toolPreambleTokens : 0);
  for (const { content } of (body.messages ?? []) as { content: unknown }[]) {
    for (const { image_url: image } of Array.isArray(content) ? content : []) {
      if (image) input += imageTokens - image.url.length;
    }
  }
  return { input, output: Number(body.max_tokens ?? 0) };
}
