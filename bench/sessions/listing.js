import { median } from '../figures.js';
import { headersOf, infoOf, recordOf, scope } from './rig.js';

const sizes = [1000, 10_000];
const sessionsPerUser = 20;
const writers = 16;
const [warmUp, rounds] = [20, 100];
const mostRatio = 1.5;

/**
 * What the filters look for is in the oldest sessions alone, and is the same at both sizes, so a list that has to
 * scan gets ten times slower. Among the rest, `stopped` and `up` are both common and never meet.
 */
function supportOf(n) {
  if (n < 100) return { status: 'failed', rating: 'down', isReported: true };
  if (n < 200) return { status: 'stopped', rating: 'up' };
  return n % 2 ? { status: 'completed', rating: 'up' } : { status: 'stopped' };
}

async function fill(server, size) {
  const users = await Promise.all(
    Array.from({ length: size / sessionsPerUser }, (_, n) => headersOf(`u${n}`)),
  );
  let next = 0;
  const write = async () => {
    for (let n = next++; n < size; n = next++) {
      const info = infoOf(`s${n}`, supportOf(n));
      const body = { scope, info, position: 0, id: 'first', records: [recordOf(info.id, 0)] };
      const { appended } = await server.post(users[Math.floor(n / sessionsPerUser)], 'journal/append', body);
      if (!appended) throw new Error(`Session ${n} was not stored.`);
    }
  };
  await Promise.all(Array.from({ length: writers }, write));
}

/** Two servers, one with ten times the users and sessions, are asked by turns so that both meet the same machine. */
export async function listing(serve) {
  const servers = [];
  for (const size of sizes) {
    const server = await serve();
    await fill(server, size);
    // Otherwise the server that has taken more requests has better compiled code, and is the faster.
    servers.push(await server.restart());
  }
  const [user, staff] = [await headersOf('u0'), await headersOf('staff')];
  const forStaff = (filter) => async (server) =>
    (await server.post(staff, 'support/list', filter)).conversations;
  const lists = {
    "a user's own": async (server) => (await server.post(user, 'journal/list', { scope })).sessions,
    'staff, unfiltered': forStaff({}),
    'by user': forStaff({ user: 'u0' }),
    'by status': forStaff({ status: 'failed' }),
    'by rating': forStaff({ rating: 'down' }),
    reported: forStaff({ isReported: true }),
    'by status and rating': forStaff({ status: 'stopped', rating: 'up' }),
  };

  const results = [];
  for (const [name, list] of Object.entries(lists)) {
    const times = [[], []];
    const lengths = new Set();
    for (let round = -warmUp; round < rounds; round++) {
      for (const index of round % 2 ? [0, 1] : [1, 0]) {
        const startedAt = performance.now();
        lengths.add((await list(servers[index])).length);
        if (round >= 0) times[index].push(performance.now() - startedAt);
      }
    }
    if (lengths.size > 1 || lengths.has(0))
      throw new Error(`"${name}" gave ${[...lengths].join(' and ')} entries.`);
    const [few, many] = times.map(median);
    results.push({ name, few, many, ratio: many / few });
  }
  return {
    isMet: results.every(({ ratio }) => ratio < mostRatio),
    aim: `each list under ${mostRatio} times as slow with ${sizes[1]} sessions as with ${sizes[0]}`,
    found: results
      .map(
        ({ name, few, many, ratio }) =>
          `\n  ${name}: ${ratio.toFixed(2)} (${many.toFixed(2)} ms against ${few.toFixed(2)})`,
      )
      .join(''),
  };
}
