import { parseSseStream } from '@a2a-js/sdk';
import { quoteUnsafeIntegers } from '../../sdk/base/json.js';
import { dataUrl } from '../shared/data-url.js';
import { readText } from '../shared/reply-body.js';
import type { SentSecrets } from '../shared/sent-secrets.js';

/**
 * A reply with no credential in it, no binary part, and no integer that parsing would round.
 * The official SDK decodes binary parts with Node's `Buffer`, which browsers lack. So each becomes a part
 * with a `data:` URL before the SDK sees it, which is also a form that the journal can hold.
 */
export async function cleanReply(response: Response, secrets: SentSecrets): Promise<Response> {
  const init = { status: response.status, headers: response.headers };
  if (!response.headers.get('content-type')?.startsWith('text/event-stream'))
    return new Response(rewrite(await readText(response), secrets), init);

  const events = parseSseStream(response);
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const { value } = await events.next();
      if (!value) return controller.close();
      const data = rewrite(value.data, secrets);
      controller.enqueue(new TextEncoder().encode(`event: ${value.type}\ndata: ${data}\n\n`));
    },
    cancel: () => void events.return().catch(() => {}),
  });
  return new Response(body, init);
}

function rewrite(json: string, secrets: SentSecrets): string {
  const reply = secrets.hide(JSON.parse(quoteUnsafeIntegers(json)));
  visit(reply);
  return JSON.stringify(reply);
}

/** It does not look inside parts or metadata, where a key called `raw` is the sender's own. */
function visit(node: unknown): void {
  if (typeof node !== 'object' || !node) return;
  for (const [key, value] of Object.entries(node)) {
    if (key === 'parts' && Array.isArray(value)) value.forEach(inline);
    else if (key !== 'metadata') visit(value);
  }
}

function inline(part: { raw?: unknown; url?: string; mediaType?: unknown }): void {
  if (part?.raw == null) return;
  part.url = dataUrl(String(part.raw), part.mediaType);
  part.raw = undefined;
}
