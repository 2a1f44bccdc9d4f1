// A mock provider in its own process. The last message of each request says what to write.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { ending, eventOf } from './events.js';

let writtenBytes = 0;
let release;
const released = new Promise((resolve) => {
  release = resolve;
});

const server = createServer(async (request, response) => {
  const { stream, events, gapMs, padding, isHeld } = JSON.parse(
    (await json(request)).messages.at(-1).content,
  );
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (let index = 0; index < events && !response.destroyed; index++) {
    const event = eventOf(stream, index, padding);
    writtenBytes += Buffer.byteLength(event);
    if (!response.write(event)) await once(response, 'drain');
    if (isHeld) await released;
    if (gapMs) await sleep(gapMs);
  }
  response.end(ending);
});
server.keepAliveTimeout = 60_000;
server.listen({ host: '127.0.0.1', port: 0, backlog: 4096 }, () => process.send(server.address().port));

process.on('disconnect', () => process.exit());
process.on('message', (message) => {
  if (message === 'release') release();
  process.send({ writtenBytes });
});
