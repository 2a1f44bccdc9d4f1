import { scriptedModel } from 'agent-chat/testing';

export const providerKey = 'test-key';

/** A model provider that checks its key and plays a script, with faults and slow replies on demand. */
export function createProvider() {
  let model = scriptedModel([]);
  const ahead = [];

  return {
    /** The body of every request that had the right key, across scripts. */
    requests: [],

    /** Replaces the script. Takes what `scriptedModel` takes. */
    script(script) {
      model = scriptedModel(script);
    },

    /** Refuses the next request, ahead of the script. */
    fail(status, headers = {}) {
      ahead.push(() => Response.json({ error: { message: 'The provider is unwell.' } }, { status, headers }));
    },

    /** Answers the next request, ahead of the script, with a reply that the test writes piece by piece. */
    stream() {
      let controller;
      const body = new ReadableStream({
        start(given) {
          controller = given;
        },
        cancel() {
          reply.cancelled = true;
        },
      });
      const send = (data) => controller.enqueue(new TextEncoder().encode(`data: ${data}\n\n`));
      const chunk = (delta, reason = null) =>
        send(JSON.stringify({ choices: [{ index: 0, delta, finish_reason: reason }] }));
      const reply = {
        /** Whether the caller hung up. */
        cancelled: false,
        write: (content) => chunk({ content }),
        think: (text) => chunk({ reasoning_content: text }),
        /** Writes a piece of a tool call's arguments. The first piece names the tool. */
        call: (piece, name) =>
          chunk({
            tool_calls: [{ index: 0, ...(name && { id: 'streamed' }), function: { name, arguments: piece } }],
          }),
        /** Ends the stream with the reply unfinished. */
        cut: () => controller.close(),
        end() {
          chunk({}, 'stop');
          send('[DONE]');
          controller.close();
        },
      };
      ahead.push(() => new Response(body, { headers: { 'content-type': 'text/event-stream' } }));
      return reply;
    },

    async handler(request) {
      if (request.headers.get('authorization') !== `Bearer ${providerKey}`) {
        const error = { message: 'Incorrect API key provided.', code: 'invalid_api_key' };
        return Response.json({ error }, { status: 401 });
      }
      this.requests.push(await request.clone().json());
      return ahead.shift()?.() ?? model.handler(request);
    },
  };
}
