// Each side's own protocol, over server-sent events, with one event for each delta.
import { setTimeout as sleep } from 'node:timers/promises';

export const deltasPerSecond = 1000;

/** Four characters each, but like a model's tokens they end with their line. deep-chat's `partialRender` needs that. */
export const deltasOf = (text) => text.match(/.{1,4}\n*/g);

const completion = (delta, reason = null) => ({
  ...{ id: 'chatcmpl-1', object: 'chat.completion.chunk', created: 1, model: 'scripted' },
  choices: [{ index: 0, delta, finish_reason: reason }],
});
const execution = (type, fields) => ({ type, executionId: 'e1', ...fields });

export const wires = {
  completions: {
    start: [completion({ role: 'assistant' })],
    delta: (content) => completion({ content }),
    end: [completion({}, 'stop'), '[DONE]'],
  },
  persona: {
    start: [execution('execution_start', { kind: 'agent' }), execution('text_start', { id: 't1' })],
    delta: (delta) => execution('text_delta', { id: 't1', delta }),
    end: [execution('text_complete', { id: 't1' }), execution('execution_complete', { success: true })],
  },
  'deep-chat': { start: [], delta: (text) => ({ text }), end: [] },
};

/** Writes the deltas to a Node response by the clock: as with a model, a slow reader does not slow the writer. */
export async function streamDeltas(response, { start, delta, end }, deltas) {
  const send = (data) =>
    response.write(`data: ${typeof data === 'string' ? data : JSON.stringify(data)}\n\n`);
  response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-cache' });
  start.forEach(send);
  const began = performance.now();
  for (let index = 0; index < deltas.length && !response.destroyed; index++) {
    while (performance.now() - began < (index * 1000) / deltasPerSecond) await sleep(1);
    send(delta(deltas[index]));
  }
  end.forEach(send);
  response.end();
}
