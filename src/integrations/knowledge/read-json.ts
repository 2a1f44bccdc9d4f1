import { bounded, readText } from '../shared/reply-body.js';

/** Reads a response as JSON, and hangs up once it passes `maxBytes`. Errors say what the server did. */
export async function readJson(response: Response, maxBytes: number): Promise<unknown> {
  const tooLarge = () => new Error(`the reply is over ${Math.ceil(maxBytes / 1024 / 1024)} MB.`);
  const text = await readText(bounded(response, maxBytes, tooLarge));
  try {
    return JSON.parse(text);
  } catch {
    throw new Error(
      /^\s*</.test(text) ? 'the reply is a web page, not JSON.' : 'the reply is not whole JSON.',
    );
  }
}
