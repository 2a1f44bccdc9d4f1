import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { rolldown } from 'rolldown';
import { freePort } from '../../test/browser/support/free-port.js';
import { startRig } from '../browser/rig.js';
import { headersOf, infoOf, quantile, recordOf, scope } from './rig.js';

const [warmUp, rounds] = [100, 500];
const mostMs = 10;

/** Adds a route for each file of the bundled `page.js`. */
async function bundledPage() {
  const input = fileURLToPath(new URL('page.js', import.meta.url));
  const { output } = await (await rolldown({ input, logLevel: 'silent' })).generate();
  return (app) => {
    for (const { fileName, code } of output)
      app.get(`/${fileName}`, (context) => context.body(code, 200, { 'content-type': 'text/javascript' }));
  };
}

/** One durable append at a time, from Chromium to a server on another origin, beside IndexedDB on disk. */
export async function appendLatency(serve) {
  const port = await freePort();
  const rig = await startRig({ pages: { '/': '' }, routes: await bundledPage(), otherPorts: [port] });
  let profile;
  try {
    const { url } = await serve(['--port', String(port), '--origin', rig.url]);
    profile = await rig.newProfile();
    const page = await profile.newPage();
    await page.goto('/');
    const records = Array.from({ length: warmUp + rounds }, (_, position) => recordOf('s', position));
    const given = { url, headers: await headersOf('u'), scope, info: infoOf('s'), records };
    const sides = await page.evaluate(async (given) => (await import('/page.js')).timeAppends(given), given);

    const isWhole = sides.every(({ stored }) => isDeepStrictEqual(stored, records));
    const at = (share) => sides.map(({ times }) => quantile(times.slice(warmUp), share));
    const both = ([server, local]) => `${server.toFixed(1)} ms against ${local.toFixed(1)} in IndexedDB`;
    return {
      isMet: isWhole && at(0.5)[0] < mostMs,
      aim: `under ${mostMs} ms at the median, and none lost`,
      found: `median ${both(at(0.5))}; 95th percentile ${both(at(0.95))}; ${isWhole ? 'none lost' : 'RECORDS LOST'}`,
    };
  } finally {
    await profile?.close();
    await rig.close();
  }
}
