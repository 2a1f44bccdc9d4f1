import { setTimeout as sleep } from 'node:timers/promises';

const count = 10;
/** About 100 MB each, as fast as it is taken. */
const plan = { events: 25_000, padding: 4000 };
const mostGrowthMegabytes = 20;
/** What the system's socket buffers can hold on the two hops. */
const mostAheadMegabytes = 25;

/** Readers take 160 kB a second. The first seconds fill the socket buffers, and memory must then stay level. */
export async function slowReaders(rig) {
  const idle = await rig.memory();
  const responses = await Promise.all(
    Array.from({ length: count }, (_, stream) => rig.open(rig.proxied, { ...plan, stream })),
  );
  let readBytes = 0;
  const sipping = setInterval(() => {
    for (const response of responses) readBytes += response.read(16_000)?.length ?? 0;
  }, 100);
  await sleep(5000);
  const before = await rig.memory();
  await sleep(15_000);
  const after = await rig.memory();
  clearInterval(sipping);
  const open = await rig.openStreams();
  const ahead = ((await rig.provider('count')).writtenBytes - readBytes) / count / 1e6;
  for (const response of responses) response.destroy();
  return {
    isMet:
      open === count &&
      readBytes > 0 &&
      after.now - before.now < mostGrowthMegabytes &&
      ahead < mostAheadMegabytes,
    aim: `under ${mostGrowthMegabytes} MB of growth, and the provider held to ${mostAheadMegabytes} MB ahead of each reader`,
    found: `${idle.now.toFixed(0)} MB idle, ${before.now.toFixed(0)} after 5 s, ${after.now.toFixed(0)} after 20 s; ${ahead.toFixed(1)} MB ahead; ${open} open`,
  };
}
