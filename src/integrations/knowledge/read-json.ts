import { bounded, readBytes } from '../shared/reply-body.js';

/** Reads a response as JSON, and hangs up once it passes `maxBytes`. Errors say what the server did. */
export async function readJson(response: Response, maxBytes: number): Promise<unknown> {
  const tooLarge = () => new Error(`the reply is over ${Math.ceil(maxBytes / 1024 / 1024)} MB.`);
  const bytes = await readBytes(bounded(response, maxBytes, tooLarge));
  let text: string | undefined;
  try {
    text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    return JSON.parse(text);
  } catch {
    if (text === undefined) throw new Error('the reply is not UTF-8, or is cut short.');
    throw new Error(
      /^\s*</.test(text) ? 'the reply is a web page, not JSON.' : 'the reply is not whole JSON.',
    );
  }
}
