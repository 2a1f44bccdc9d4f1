import type { RegisteredTool } from '../tools/registry.js';

export type Outcome = 'succeeded' | 'failed' | 'denied' | 'skipped' | 'unknown';
export type Status = 'pending' | 'running' | Outcome;

export interface Order {
  writes: boolean;
  exclusive: boolean;
}

/** A direct call among its reply's calls, a step in its plan, or an item of a `forEach`. */
export interface Work extends Order {
  id: string;
  status: Status;
  optional?: boolean;
  needs?: string[];
  instruction?: string;
}

export function isSettled({ status }: { status: Status }): boolean {
  return status !== 'pending' && status !== 'running';
}

export function orderOf({ effect, definition }: RegisteredTool): Order {
  const writes = effect !== 'read';
  return { writes, exclusive: writes && !definition.parallel };
}

/** The one ordering rule: whether `work` may start, must wait, or can never start, and because of what. */
export function turnOf<T extends Work>(work: T, earlier: T[]): 'go' | 'wait' | { blockedBy: T } {
  const seesEverything = work.instruction !== undefined && !work.needs?.length;
  const needs = (other: T): boolean => work.needs?.includes(other.id) ?? false;
  const blockedBy = earlier.find(
    (other) =>
      isSettled(other) &&
      other.status !== 'succeeded' &&
      (needs(other) || (!other.optional && (work.writes || seesEverything))),
  );
  if (blockedBy) return { blockedBy };
  const waitsFor = (other: T): boolean => needs(other) || seesEverything || work.exclusive || other.exclusive;
  return earlier.some((other) => !isSettled(other) && waitsFor(other)) ? 'wait' : 'go';
}

/** Keeps the written order wherever dependencies allow. Steps in or behind a cycle come back as `stuck`. */
export function sortByNeeds<T extends { id: string; needs: string[] }>(
  steps: T[],
): { sorted: T[]; stuck: T[] } {
  const sorted: T[] = [];
  const stuck = [...steps];
  for (;;) {
    const next = stuck.findIndex(({ needs }) => !stuck.some(({ id }) => needs.includes(id)));
    if (next < 0) return { sorted, stuck };
    sorted.push(...stuck.splice(next, 1));
  }
}
