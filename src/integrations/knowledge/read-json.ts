/** Reads a response as JSON, and hangs up once it passes `maxBytes`. Errors say what the server did. */
export async function readJson(response: Response, maxBytes: number): Promise<unknown> {
  const reader = response.body?.getReader();
  const decoder = new TextDecoder();
  let text = '';
  let size = 0;
  for (let piece = await reader?.read(); piece?.value; piece = await reader?.read()) {
    size += piece.value.length;
    if (size > maxBytes) {
      reader?.cancel().catch(() => {});
      throw new Error(`the reply is over ${Math.ceil(maxBytes / 1024 / 1024)} MB.`);
    }
    text += decoder.decode(piece.value, { stream: true });
  }
  try {
    return JSON.parse(text);
  } catch {
    throw new Error(
      /^\s*</.test(text) ? 'the reply is a web page, not JSON.' : 'the reply is not whole JSON.',
    );
  }
}
