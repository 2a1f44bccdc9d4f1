import { maxNameLength } from './list-operations.js';
import { splitPath } from './read-parameters.js';
import { asDecoded } from './write-values.js';

/** An operation as a server's router sees it. */
export interface Route {
  method: string;
  path: string;
  /** In lower case, with null for one that holds a parameter. */
  segments: (string | null)[];
}

const segmentsOf = (path: string): string[] => path.replace(/\/$/, '').toLowerCase().split('/');

export function routeOf({ method, path }: { method: string; path: string }): Route {
  const { template } = splitPath(path.slice(0, maxNameLength));
  return { method, path, segments: segmentsOf(template).map((part) => (part.includes('{') ? null : part)) };
}

/**
 * Another operation that a server could take this path for. Many decode %2F before they route, and a fixed segment
 * comes before a parameter, so the id "all" could reach `DELETE /orders/all`.
 */
export function otherRouteAt(path: string, own: Route, routes: Route[]): Route | undefined {
  const given = segmentsOf(asDecoded(path));
  return routes.find(({ method, segments }) => {
    if (segments.length !== given.length || segments.some((part, at) => part !== null && part !== given[at]))
      return false;
    if (segments.length > own.segments.length) return true;
    const isNarrower =
      segments.every((part, at) => part !== null || own.segments[at] === null) &&
      segments.some((part, at) => part !== null && own.segments[at] === null);
    return isNarrower && method === own.method;
  });
}
