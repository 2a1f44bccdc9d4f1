import { flatten, type Span } from '../trace/span.js';

/** Places a run's moments between 0 and 1. */
export interface TimeScale {
  place(at: number): number;
  /** Whether there is any stretch that could be drawn short. */
  hasIdleTime: boolean;
  /** The idle stretches that are drawn short. */
  cuts: { from: number; to: number }[];
  /** Places on the axis, with the time since the run began. */
  ticks: { place: number; ms: number }[];
}

/** A stretch with no model or tool at work can be cut once it is this long, and a fifth of the working time. */
const shortestCutMs = 1000;

export function timeScale(run: Span, now: number, shortensIdle: boolean): TimeScale {
  const spans = flatten(run);
  const start = run.startedAt;
  const end = spans.reduce((last, span) => Math.max(last, span.endedAt ?? now), start + 1);
  const work = spans
    .filter(({ attempt }) => attempt)
    .map(({ startedAt, endedAt = now }) => ({ from: startedAt, to: endedAt }))
    .sort((a, b) => a.from - b.from);

  const gaps: TimeScale['cuts'] = [];
  let reached = start;
  for (const { from, to } of [...work, { from: end, to: end }]) {
    if (from > reached) gaps.push({ from: reached, to: from });
    reached = Math.max(reached, to);
  }
  const lengthOf = (list: typeof gaps): number => list.reduce((sum, { from, to }) => sum + to - from, 0);
  const busy = end - start - lengthOf(gaps);
  const idle = gaps.filter(({ from, to }) => to - from > Math.max(shortestCutMs, busy / 5));
  const cuts = shortensIdle ? idle : [];
  const kept = Math.max(1, end - start - lengthOf(cuts));
  const cutWidth = kept * Math.min(0.12, 0.4 / cuts.length);
  const width = kept + cutWidth * cuts.length;

  const place = (at: number): number => {
    let position = at - start;
    for (const { from, to } of cuts) {
      if (at <= from) break;
      position -= (Math.min(at, to) - from) * (1 - cutWidth / (to - from));
    }
    return Math.min(1, Math.max(0, position / width));
  };

  const step = roundStep(kept / 4);
  const ticks: TimeScale['ticks'] = [];
  for (const [index, from] of [start, ...cuts.map(({ to }) => to)].entries()) {
    for (let at = from; at <= (cuts[index]?.from ?? end); at += step) {
      const tick = { place: place(at), ms: at - start };
      if (tick.place < 0.88 && tick.place - (ticks.at(-1)?.place ?? -1) >= 0.17) ticks.push(tick);
      // Past 2^53 a step no longer moves the clock.
      if (at + step === at) break;
    }
  }
  return { place, hasIdleTime: idle.length > 0, cuts, ticks };
}

function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, least)));
  return (
    power *
    ([1, 2, 2.5, 5].find((factor) => factor * power >= least && Number.isInteger(factor * power)) ?? 10)
  );
}
