import { quoteUnsafeIntegers } from '../../sdk/base/json.js';

/** The same reply, JSON or an event stream, with quotes around each integer that the library's parser would round. */
export function withExactIntegers(response: Response): Response {
  if (!response.ok || !response.body || [204, 205].includes(response.status)) return response;
  const isStream = /event-stream/i.test(response.headers.get('content-type') ?? '');
  const rewrite = (lines: string): string =>
    isStream ? lines.replace(/(?<![^\r\n])data:[^\r\n]*/g, quoteUnsafeIntegers) : quoteUnsafeIntegers(lines);
  let unfinished = '';
  const byLines = new TransformStream<string, string>({
    transform(text, controller) {
      const end = Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1;
      if (end) controller.enqueue(rewrite(unfinished + text.slice(0, end)));
      unfinished = end ? text.slice(end) : unfinished + text;
    },
    flush: (controller) => controller.enqueue(rewrite(unfinished)),
  });
  const body = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(byLines);
  return new Response(body.pipeThrough(new TextEncoderStream()), response);
}
