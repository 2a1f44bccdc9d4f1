// Stands between both agents and the endpoint, so that both are counted by the same meter.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { postJson } from './post-json.js';

const closing = { choices: [{ index: 0, delta: { content: 'Done.' }, finish_reason: 'stop' }] };
const closingReply = { status: 200, body: `data: ${JSON.stringify(closing)}\n\ndata: [DONE]\n\n` };

/** These say nothing of the model, so they end the evaluation and are not scored. */
const isOutage = (status) => [401, 402, 403, 404, 429, 502, 503, 504].includes(status);

/** The SDK draws these afresh in each run: the id of a call that came with none, and the start of a handle. */
const randomParts = /("(?:tool_call_)?id":"(?=[a-z\d]{9}")|handle[\\": ]+(?=[a-z\d]+-\d))[a-z\d]+/gi;

const timeOfDay = /, \d\d:\d\d GMT/g;

/** `record` names a file of replies. A request that is in it is not sent again, so an evaluation can resume. */
export async function startRelay({ endpoint, apiKey, record, onOutage }) {
  const lines = record && existsSync(record) ? readFileSync(record, 'utf8').split('\n').filter(Boolean) : [];
  const replies = new Map(lines.map((line) => JSON.parse(line)));
  const meters = [];

  const post = (body) =>
    postJson(
      `${endpoint.replace(/\/$/, '')}/chat/completions`,
      body,
      apiKey && { authorization: `Bearer ${apiKey}` },
    );

  /** Passes the reply on as it comes, and gives all of it. */
  async function forward(body, response) {
    const key = createHash('sha256')
      .update(body.replace(randomParts, '$1').replace(timeOfDay, ''))
      .digest('hex');
    if (replies.has(key)) return send(replies.get(key), response);
    // A server may close a kept connection just as it is used again.
    const { status, body: stream } = await post(body).catch(() => post(body));
    if (isOutage(status)) throw new Error(`it answered ${status}`);
    const reply = send({ status, body: '' }, response);
    for await (const piece of stream.pipeThrough(new TextDecoderStream())) {
      reply.body += piece;
      response.write(piece);
    }
    if (record) appendFileSync(record, `${JSON.stringify([key, reply])}\n`);
    return reply;
  }

  const server = createServer(async (request, response) => {
    if (request.url.endsWith('/identity')) return response.writeHead(404).end();
    const meter = meters[request.url.split('/')[1]];
    const body = await text(request);
    try {
      if (meter.isOver()) send(closingReply, response);
      else {
        const exchange = forward(body, response).then((reply) => ({
          request: JSON.parse(body),
          ...readReply(reply.body),
        }));
        meter.exchanges.push(exchange);
        await exchange;
      }
    } catch (error) {
      onOutage(`The endpoint could not be used: ${error.cause?.message ?? error.message}.`);
    }
    response.end();
  });
  // Setting up cases can block this process past the default. A side would then lose a model call to a closed socket.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    /**
     * An address for one attempt at one case, and promises of its exchanges. Once `isOver()`, its requests get a
     * closing word and are not counted.
     */
    meter(isOver = () => false) {
      const meter = {
        endpoint: `http://127.0.0.1:${server.address().port}/${meters.length}`,
        exchanges: [],
        isOver,
      };
      meters.push(meter);
      return meter;
    },
    close: () => server.close().closeAllConnections(),
  };
}

function send(reply, response) {
  const type = reply.status === 200 ? 'text/event-stream' : 'application/json';
  response.writeHead(reply.status, { 'content-type': type }).write(reply.body);
  return reply;
}

/** The endpoint's own count of tokens, and all that the model wrote. */
function readReply(body) {
  const chunks = [...body.matchAll(/^data: ?(\{.*)$/gm)].map(([, json]) => JSON.parse(json));
  const usage = chunks.findLast((chunk) => chunk.usage)?.usage;
  const written = chunks.map(({ choices }) => {
    const { content, tool_calls: calls } = choices?.[0]?.delta ?? {};
    const called = (calls ?? []).map(
      ({ function: call }) => `${call?.name ? ` → ${call.name} ` : ''}${call?.arguments ?? ''}`,
    );
    return (content ?? '') + called.join('');
  });
  return {
    inputTokens: usage?.prompt_tokens,
    outputTokens: usage?.completion_tokens,
    written: written.join(''),
  };
}
