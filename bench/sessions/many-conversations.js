import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { createParser } from 'eventsource-parser';
import { headersOf, infoOf, recordOf, scope } from './rig.js';

const count = 1000;
const writingMs = 20_000;
const gapMs = 1000;
const mostMegabytes = 400;
/** How long the tails have to catch up after the last append. */
const settleMs = 60_000;

/** One user's conversation, with a second device that reads only when its tail tells it to. */
class Conversation {
  acknowledged = [];
  mirrored = [];
  isTailOpen = false;
  faults = [];
  #reading = Promise.resolve();

  constructor(server, session, headers) {
    Object.assign(this, { server, session, headers });
  }

  /** Resolves once the tail is ready. */
  async tail() {
    const response = await this.server.open(this.headers, 'journal/tail', { scope });
    response.on('error', () => {}).on('close', () => (this.isTailOpen = false));
    await new Promise((resolve) => {
      const onEvent = ({ data }) => {
        const { type, session = this.session } = JSON.parse(data);
        if (session !== this.session) this.faults.push(`${this.session} heard of ${session}`);
        if (type === 'appended' || this.isTailOpen) this.#reading = this.#reading.then(() => this.#mirror());
        this.isTailOpen = true;
        resolve();
      };
      const parser = createParser({ onEvent });
      response.setEncoding('utf8').on('data', (text) => parser.feed(text));
    });
  }

  async #mirror() {
    await this.read(this.mirrored.length).then(
      (records) => this.mirrored.push(...records),
      (error) => this.faults.push(error.message),
    );
  }

  async read(from) {
    const { server, headers, session } = this;
    const { records, hasMore } = await server.post(headers, 'journal/read', { scope, session, from });
    return hasMore ? [...records, ...(await this.read(from + records.length))] : records;
  }

  async write(delayMs, endsAt) {
    const { server, headers, session, acknowledged } = this;
    await sleep(delayMs);
    for (let position = 0; position === 0 || performance.now() < endsAt; position++) {
      const records = [recordOf(session, position)];
      const body = { scope, info: infoOf(session), position, id: `append${position}`, records };
      const [{ appended }] = await Promise.all([server.post(headers, 'journal/append', body), sleep(gapMs)]);
      if (!appended) throw new Error(`An append to ${session} was refused.`);
      acknowledged.push(...records);
    }
  }
}

/** All the tails open at once. Each conversation then appends once a second for 20 s, or as fast as the server allows. */
export async function manyConversations(serve) {
  const server = await serve();
  const all = await Promise.all(
    Array.from(
      { length: count },
      async (_, n) => new Conversation(server, `s${n}`, await headersOf(`u${n}`)),
    ),
  );
  await Promise.all(all.map((one) => one.tail()));
  const startedAt = performance.now();
  await Promise.all(
    all.map((one, n) =>
      one.write((n * gapMs) / count, startedAt + writingMs).catch((error) => one.faults.push(error.message)),
    ),
  );
  const seconds = (performance.now() - startedAt) / 1000;
  const isBehind = ({ mirrored, acknowledged }) => mirrored.length < acknowledged.length;
  for (let waitedMs = 0; waitedMs < settleMs && all.some(isBehind); waitedMs += 100) await sleep(100);

  const total = (amountOf) => all.reduce((sum, one, n) => sum + amountOf(one, n), 0);
  const differences = (got, wanted) =>
    wanted.filter((record, at) => !isDeepStrictEqual(got[at], record)).length +
    Math.max(0, got.length - wanted.length);
  const open = total((one) => one.isTailOpen);
  const acknowledged = total((one) => one.acknowledged.length);
  const unheard = total((one) => differences(one.mirrored, one.acknowledged));
  const stored = await Promise.all(all.map((one) => one.read(0)));
  const lost = total((one, n) => differences(stored[n], one.acknowledged));
  const faults = all.flatMap((one) => one.faults);
  const { peak } = await server.memory();
  return {
    isMet: open === count && lost + unheard + faults.length === 0 && peak < mostMegabytes,
    aim: `${count} tails open, no acknowledged record lost or unheard, under ${mostMegabytes} MB`,
    found: `${open} open, ${acknowledged} acknowledged, ${lost} lost, ${unheard} unheard, peak ${peak.toFixed(0)} MB, ${Math.round(acknowledged / seconds)} appends a second, ${server.retries()} retries after a 503${faults.length ? `; ${faults.length} faults, such as: ${faults[0]}` : ''}`,
  };
}
