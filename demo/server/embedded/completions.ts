import { randomUUID } from 'node:crypto';
import { type ChatRequest, promptOf } from './chat-request.js';
import type { Engine, Outcome, Prompt } from './engine.js';
import type { ArgumentsChunk } from './runtime-types.js';

/** Enough for any script or answer here. On a CPU, a model that rambles takes minutes to get this far. */
export const defaultMaxTokens = 1024;
const leastRoomForReply = 200;

const refuse = (code: string, message: string) =>
  Response.json({ error: { type: 'invalid_request_error', code, message } }, { status: 400 });

/**
 * Serves streamed Chat Completions from the engine. A request that is aborted or unread stops its work.
 * One with only system messages is read and gets an empty reply: that is how a page has its prompt read ahead.
 */
export function completionsHandler(engine: Engine): (request: Request) => Promise<Response> {
  return async (request) => {
    let body: ChatRequest;
    let prompt: Prompt;
    let promptTokens: number;
    try {
      body = await request.json();
      prompt = promptOf(body);
      promptTokens = engine.countTokens(prompt);
    } catch (error) {
      return refuse('invalid_request', `This is not a Chat Completions request: ${(error as Error).message}`);
    }
    if (!body.stream)
      return refuse('stream_required', 'The embedded model only streams. Send "stream": true.');
    const room = engine.contextSize - promptTokens - 1;
    if (room < leastRoomForReply) {
      const message = `The conversation takes ${promptTokens} tokens of this model's ${engine.contextSize}, which leaves too few for a reply. Start a new conversation.`;
      return refuse('context_length_exceeded', message);
    }
    const maxTokens = Math.min(room, body.max_completion_tokens ?? body.max_tokens ?? defaultMaxTokens);

    const unread = new AbortController();
    const envelope = {
      id: `chatcmpl-${randomUUID()}`,
      object: 'chat.completion.chunk',
      created: Math.floor(Date.now() / 1000),
      model: body.model,
    };
    async function write(controller: ReadableStreamDefaultController<Uint8Array>) {
      const send = (data: string) =>
        unread.signal.aborted || controller.enqueue(Buffer.from(`data: ${data}\n\n`));
      const chunk = (delta: object, finish_reason: string | null = null, usage?: object) =>
        send(JSON.stringify({ ...envelope, choices: [{ index: 0, delta, finish_reason }], usage }));
      let calls = 0;
      function onArguments({ callIndex: index, functionName: name, paramsChunk }: ArgumentsChunk) {
        if (index === calls) {
          calls++;
          const id = `call_${randomUUID()}`;
          chunk({ tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }] });
        }
        // The library ends the arguments with blank lines. JSON has line breaks only between its tokens.
        const text = paramsChunk.replaceAll('\n', '');
        if (text) chunk({ tool_calls: [{ index, function: { arguments: text } }] });
      }
      chunk({ role: 'assistant' });
      try {
        const signal = AbortSignal.any([request.signal, unread.signal]);
        if (body.messages.every(({ role }) => role === 'system')) {
          await engine.readAhead(prompt, signal);
          chunk({}, 'stop');
        } else {
          const onText = (content: string) => content && chunk({ content });
          const temperature = body.temperature ?? 0;
          const outcome = await engine.generate({
            ...prompt,
            maxTokens,
            temperature,
            signal,
            onText,
            onArguments,
          });
          const reason = outcome.cutShort ? 'length' : calls > 0 ? 'tool_calls' : 'stop';
          chunk({}, reason, usageOf(promptTokens, outcome));
        }
        send('[DONE]');
      } catch (error) {
        const message = `The embedded model failed: ${(error as Error).message}`;
        send(JSON.stringify({ error: { type: 'server_error', code: 'generation_failed', message } }));
      }
      if (!unread.signal.aborted) controller.close();
    }
    const events = new ReadableStream({
      start: (controller) => void write(controller),
      cancel: () => unread.abort(),
    });
    return new Response(events, { headers: { 'content-type': 'text/event-stream' } });
  };
}

const usageOf = (promptTokens: number, { outputTokens, cachedTokens }: Outcome) => ({
  prompt_tokens: promptTokens,
  completion_tokens: outputTokens,
  total_tokens: promptTokens + outputTokens,
  prompt_tokens_details: { cached_tokens: cachedTokens },
});
