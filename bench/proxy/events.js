/** What the mock provider writes, and so what each reader must get. No two events are alike. */
export function eventOf(stream, index, padding = 0) {
  const content = `wörd 中 ${stream}.${index}${'.'.repeat(padding)}`;
  const choices = [{ index: 0, delta: { content }, finish_reason: null }];
  const chunk = {
    id: `chatcmpl-${stream}`,
    object: 'chat.completion.chunk',
    created: 1,
    model: 'mock',
    choices,
  };
  return `data: ${JSON.stringify(chunk)}\n\n`;
}

export const ending = `data: {"choices":[{"index":0,"delta":{},"finish_reason":"stop"}]}\n\ndata: {"choices":[],"usage":{"prompt_tokens":4000,"completion_tokens":200}}\n\ndata: [DONE]\n\n`;
