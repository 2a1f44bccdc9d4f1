// An office furniture supplier. Every person, company and product here is made up.

export const regions = ['North', 'South', 'East', 'West'] as const;
export type Region = (typeof regions)[number];

export interface Rep {
  name: string;
  region: Region;
  /** Orders in an ordinary month. */
  pace: number;
}

const team = (region: Region, paces: Record<string, number>): Rep[] =>
  Object.entries(paces).map(([name, pace]) => ({ name, region, pace }));

export const reps: readonly Rep[] = [
  ...team('North', { 'Ava Lindqvist': 62, 'Marcus Obi': 56, 'Priya Raman': 52, 'Tom Keller': 48 }),
  ...team('South', { 'Elena Duarte': 42, 'Jamal Brooks': 38, 'Nina Castell': 36, 'Owen Pratt': 34 }),
  ...team('East', { 'Grace Whitlock': 70, 'Daniel Cho': 66, 'Sofia Marin': 60, 'Victor Hale': 56 }),
  ...team('West', { 'Maya Okada': 52, 'Leo Fontaine': 48, 'Hannah Voss': 44, 'Ravi Menon': 40 }),
];

export interface Product {
  name: string;
  priceCents: number;
  /** The fewest and the most units in one order. */
  units: readonly [number, number];
}

export const products: readonly Product[] = [
  { name: 'Standing Desk', priceCents: 64_900, units: [2, 3] },
  { name: 'Task Chair', priceCents: 38_950, units: [3, 4] },
  { name: 'Meeting Table', priceCents: 112_000, units: [1, 1] },
  { name: 'Lounge Sofa', priceCents: 98_500, units: [1, 1] },
  { name: 'Storage Cabinet', priceCents: 29_900, units: [2, 3] },
  { name: 'Acoustic Panel', priceCents: 8_475, units: [6, 12] },
  { name: 'Monitor Arm', priceCents: 12_995, units: [4, 8] },
  { name: 'Whiteboard', priceCents: 21_450, units: [2, 3] },
  { name: 'Desk Lamp', priceCents: 7_925, units: [3, 7] },
];

const places =
  'Alder Birchway Cobalt Driftwood Elmstead Foxglove Granite Heron Juniper Kestrel Larkspur Quarry';
const trades = 'Labs Legal Studio Health Logistics Academy Partners';

export const customers: readonly string[] = places
  .split(' ')
  .flatMap((place) => trades.split(' ').map((trade) => `${place} ${trade}`));

/** `damaged` is delivered, reported damaged, and waiting for a refund. */
export const statuses = ['processing', 'shipped', 'delivered', 'damaged', 'refunded'] as const;
export type Status = (typeof statuses)[number];

export interface Order {
  id: string;
  date: string;
  customer: string;
  region: Region;
  rep: string;
  product: string;
  units: number;
  amountCents: number;
  status: Status;
}
