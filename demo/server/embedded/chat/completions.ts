import { randomUUID } from 'node:crypto';
import type { Engine, Outcome } from '../engine.js';
import { replyGrammar } from '../grammar/reply-grammar.js';
import { readConversation } from './conversation.js';
import { dialectFor } from './dialect.js';
import { promptTurns } from './prompt.js';
import { type Delta, ReplyReader } from './reply-reader.js';
import type { ChatRequest } from './request.js';

const longestReply = 700;
const leastRoomForReply = 200;

const refuse = (code: string, message: string) =>
  Response.json({ error: { type: 'invalid_request_error', code, message } }, { status: 400 });

/** Serves streamed Chat Completions from the engine. A request that is aborted or unread stops its work. */
export function completionsHandler(engine: Engine): (request: Request) => Promise<Response> {
  const dialect = dialectFor(engine.chatTemplate);

  return async (request) => {
    let body: ChatRequest;
    let prompt: number[];
    let grammar: string;
    try {
      body = await request.json();
      const conversation = readConversation(body.tool_choice === 'none' ? { messages: body.messages } : body);
      prompt = engine.tokenize(promptTurns(conversation, dialect));
      grammar = replyGrammar(conversation, dialect);
    } catch (error) {
      return refuse('invalid_request', `This is not a Chat Completions request: ${(error as Error).message}`);
    }
    if (!body.stream)
      return refuse('stream_required', 'The embedded model only streams. Send "stream": true.');
    const room = engine.contextSize - prompt.length - 1;
    if (room < leastRoomForReply) {
      const message = `The conversation takes ${prompt.length} tokens of this model's ${engine.contextSize}, which leaves too few for a reply. Start a new conversation.`;
      return refuse('context_length_exceeded', message);
    }
    const maxTokens = Math.min(room, longestReply, body.max_completion_tokens ?? body.max_tokens ?? room);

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
      const chunk = (delta: Delta | { role: string }, finish_reason: string | null = null, usage?: object) =>
        send(JSON.stringify({ ...envelope, choices: [{ index: 0, delta, finish_reason }], usage }));
      const reader = new ReplyReader();
      chunk({ role: 'assistant' });
      try {
        const outcome = await engine.generate({
          prompt,
          grammar,
          maxTokens,
          temperature: body.temperature ?? 0,
          signal: AbortSignal.any([request.signal, unread.signal]),
          onText(text) {
            for (const delta of reader.read(text)) chunk(delta);
          },
        });
        const reason = outcome.cutShort ? 'length' : reader.calls > 0 ? 'tool_calls' : 'stop';
        chunk({}, reason, usageOf(prompt.length, outcome));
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
