import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';

/** Time for whatever a side fetches once it is idle. */
const settleMs = 1000;

export const gzipped = (content) => gzipSync(content, { level: 9 }).length;

/** In kB, of the files of one type. */
export const totalOf = (files, wanted = 'script') =>
  files.reduce((sum, { type, bytes }) => sum + (type === wanted ? bytes : 0), 0) / 1000;

/** The scripts and style sheets that the page fetches during `visit`, each gzipped alone, less the site's own. */
export async function fetchedDuring(page, visit) {
  const requests = [];
  const note = (request) => requests.push(request);
  page.on('request', note);
  await visit();
  await sleep(settleMs);
  page.off('request', note);

  const files = requests.flatMap((request) => {
    const { pathname } = new URL(request.url());
    // By name too, so that a script that is preloaded or fetched by hand counts.
    const isScript = request.resourceType() === 'script' || /\.m?js$/.test(pathname);
    const type = isScript ? 'script' : request.resourceType() === 'stylesheet' && 'style';
    return type && !pathname.startsWith('/page/') ? { request, type, name: pathname.split('/').at(-1) } : [];
  });
  if (!files.length) throw new Error(`${page.url()} fetched no script.`);
  return Promise.all(
    files.map(async ({ request, type, name }) => {
      const response = await request.response();
      const isPrefetch = request.resourceType() !== 'script' && type === 'script';
      if (response?.ok()) return { type, name, isPrefetch, bytes: gzipped(await response.body()) };
      // A peer may ask another host for a font, which the rig refuses.
      if (type === 'style') return { type, name, bytes: 0 };
      throw new Error(`${request.url()} could not be fetched.`);
    }),
  );
}
