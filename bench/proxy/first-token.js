const [warmUp, rounds] = [200, 500];
const mostAddedMs = 5;

const quantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(values.length * share)];

/** One request at a time, direct and through the proxy by turns, so that both meet the same machine. */
export async function firstToken(rig) {
  const times = { direct: [], proxied: [] };
  for (let round = -warmUp; round < rounds; round++) {
    for (const way of round % 2 ? ['direct', 'proxied'] : ['proxied', 'direct']) {
      const startedAt = performance.now();
      let tookMs;
      for await (const piece of await rig.open(rig[way], { stream: round, events: 1, gapMs: 5 })) {
        if (piece.includes('wörd')) tookMs ??= performance.now() - startedAt;
      }
      if (tookMs === undefined) throw new Error(`A ${way} request got no token.`);
      if (round >= 0) times[way].push(tookMs);
    }
  }
  const added = quantile(times.proxied, 0.5) - quantile(times.direct, 0.5);
  const both = (share) =>
    `${quantile(times.proxied, share).toFixed(2)} ms against ${quantile(times.direct, share).toFixed(2)} direct`;
  return {
    isMet: added < mostAddedMs,
    aim: `under ${mostAddedMs} ms added at the median`,
    found: `${added.toFixed(2)} ms added; median ${both(0.5)}; 95th percentile ${both(0.95)}`,
  };
}
