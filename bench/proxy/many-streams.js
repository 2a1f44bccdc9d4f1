import { createHash } from 'node:crypto';
import { ending, eventOf } from './events.js';

const count = 1000;
const plan = { events: 200, gapMs: 50, isHeld: true };
const mostMegabytes = 300;

function expectedDigest(stream) {
  const hash = createHash('sha256');
  for (let index = 0; index < plan.events; index++) hash.update(eventOf(stream, index));
  return hash.update(ending).digest('hex');
}

/** All streams arrive at once, and none goes past its first event until all are open. */
export async function manyStreams(rig) {
  const opened = Array.from({ length: count }, (_, stream) => rig.open(rig.proxied, { ...plan, stream }));
  const checked = Promise.allSettled(
    opened.map(async (response, stream) => {
      const hash = createHash('sha256');
      for await (const piece of await response) {
        // The proxy's own comments come on a stream that waits long for the rest.
        hash.update(piece.toString('latin1').replaceAll(': keep-alive\n\n', ''), 'latin1');
      }
      return hash.digest('hex') === expectedDigest(stream);
    }),
  );
  await Promise.allSettled(opened);
  const open = await rig.openStreams();
  const startedAt = performance.now();
  await rig.provider('release');
  const whole = (await checked).filter(({ value }) => value).length;
  const seconds = (performance.now() - startedAt) / 1000;
  const { peak } = await rig.memory();
  return {
    isMet: open === count && whole === count && peak < mostMegabytes,
    aim: `${count} open at once, none lost, under ${mostMegabytes} MB`,
    found: `${open} open, ${count - whole} lost, peak ${peak.toFixed(0)} MB, ${Math.round((count * plan.events) / seconds)} events a second`,
  };
}
