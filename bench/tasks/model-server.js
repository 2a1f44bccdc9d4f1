// The simulated model, as a streaming Chat Completions endpoint on loopback. It runs in a thread of its own.
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort, workerData as tasks } from 'node:worker_threads';
import { framingTokens, inputTokens, splitIntoTokens } from './count-tokens.js';
import { writeReply } from './write-reply.js';

/** Tokens go out in bunches, to spare the CPU. The last of a text or a call goes out exactly when it is due. */
const bunchMs = 100;

/** The deltas of a reply, each with the number of tokens that it takes to write. */
function* deltasOf({ text, calls = [] }, bunchSize) {
  function* inBunches(whole, toDelta) {
    const tokens = splitIntoTokens(whole);
    while (tokens.length) {
      const bunch = tokens.splice(0, bunchSize);
      yield [toDelta(bunch.join('')), bunch.length];
    }
  }
  yield [{ role: 'assistant' }, 0];
  if (text) yield* inBunches(text, (content) => ({ content }));
  for (const [index, { id = 'plan', name, args }] of calls.entries()) {
    yield [
      { tool_calls: [{ index, id, type: 'function', function: { name, arguments: '' } }] },
      framingTokens(name),
    ];
    yield* inBunches(JSON.stringify(args), (piece) => ({
      tool_calls: [{ index, function: { arguments: piece } }],
    }));
  }
}

async function respond(request, response) {
  if (request.url.endsWith('/identity')) return response.writeHead(404).end();
  const startedAt = performance.now();
  const [run, task, firstTokenMs, tokensPerSecond] = request.url.split('/').slice(1).map(Number);
  const body = await json(request);
  const reply = writeReply(tasks[task], body);
  const deltas = [...deltasOf(reply, (tokensPerSecond * bunchMs) / 1000)];
  const input = inputTokens(body);
  const output = deltas.reduce((sum, [, tokens]) => sum + tokens, 0);
  const msFor = (tokens) => firstTokenMs + (1000 * tokens) / tokensPerSecond;
  parentPort.postMessage({ run, input, output, modelMs: msFor(output) });

  const send = (chunk) => response.write(`data: ${JSON.stringify(chunk)}\n\n`);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  let written = 0;
  for (const [delta, tokens] of deltas) {
    written += tokens;
    // Each wait is counted from the request, so that lateness does not add up.
    await sleep(Math.max(0, startedAt + msFor(written) - performance.now()));
    send({ choices: [{ index: 0, delta }] });
  }
  send({ choices: [{ index: 0, delta: {}, finish_reason: reply.calls ? 'tool_calls' : 'stop' }] });
  send({
    choices: [],
    usage: { prompt_tokens: input, completion_tokens: output, total_tokens: input + output },
  });
  response.end('data: [DONE]\n\n');
}

const server = createServer((request, response) =>
  respond(request, response).catch(({ message }) =>
    response
      .writeHead(400, { 'content-type': 'application/json' })
      .end(JSON.stringify({ error: { message } })),
  ),
);
server.listen(0, '127.0.0.1', () => parentPort.postMessage({ port: server.address().port }));
