import { monthNumber } from './calendar.js';
import { products, type Region, reps } from './catalog.js';
import { cycle } from './random.js';

/** What is planted in one month for the anomaly scan to find. The scan itself never reads this. */
export interface Incidents {
  slumpingRegion: Region;
  /** Down too, but by too little to be an anomaly. */
  softRegion: Region;
  /** Works in the slumping region, and accounts for much of its fall. */
  stalledRep: string;
  refundingRep: string;
  unsoldProduct: string;
}

// Whatever slumps was sound the month before, so that its fall shows month on month.
const slumps: readonly (readonly [Region, Region])[] = [
  ['West', 'South'],
  ['North', 'East'],
  ['South', 'West'],
  ['East', 'North'],
];

// A best seller out of stock would move every region's revenue and bury the other incidents.
const accessories = products.filter((product) => product.priceCents < 30_000);

/**
 * Every calendar month has incidents of its own. That way "last month" has some whatever today is,
 * and no past order has to change when the month turns.
 */
export function incidentsOf(month: string): Incidents {
  const number = monthNumber(month);
  const [slumpingRegion, softRegion] = cycle(slumps, number);
  const slumping = reps.filter((rep) => rep.region === slumpingRegion);
  const sound = reps.filter((rep) => rep.region !== slumpingRegion && rep.region !== softRegion);
  return {
    slumpingRegion,
    softRegion,
    stalledRep: cycle(slumping, number / slumps.length).name,
    refundingRep: cycle(sound, number * 3).name,
    unsoldProduct: cycle(accessories, number).name,
  };
}
