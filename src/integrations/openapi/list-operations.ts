import { isObject } from '../../sdk/base/json.js';
import { fingerprint } from '../shared/imported-tools.js';
import type { OpenApiOperation } from './options.js';
import { DocumentFault, inside, invalidDocument, type Place, type Source } from './source.js';

/** An operation that has been found and named. The rest of it is read only if it passes the filter. */
export interface Listed {
  about: OpenApiOperation;
  place: Place;
  pathItem: Place;
}

/** `fetch` refuses TRACE. */
const methods = ['get', 'head', 'post', 'put', 'patch', 'delete', 'options'];
const maxOperations = 20_000;
export const maxNameLength = 2000;

export function listOperations(source: Source): Listed[] {
  const paths = inside(source.root, 'paths');
  if (!isObject(paths.value)) throw invalidDocument('has no operations at #/paths');
  const listed: Listed[] = [];
  for (const [path, pathItem] of source.entries(paths)) {
    if (path.startsWith('x-') || pathItem.value === undefined) continue;
    for (const [method, place] of operationsOf(source, pathItem)) {
      const { operationId: id, tags, deprecated } = Object(place.value);
      const operationId = typeof id === 'string' ? id.slice(0, maxNameLength) : undefined;
      const words = `${method} ${path.slice(0, maxNameLength).replaceAll('{', ' by ')}`;
      const name = asIdentifier(/[a-z]/i.test(operationId ?? '') ? String(operationId) : words);
      const labels = Array.isArray(tags) ? tags.slice(0, 100).filter((tag) => typeof tag === 'string') : [];
      const about = { name, operationId, method: method.toUpperCase(), path, tags: labels };
      listed.push({ about: { ...about, deprecated: deprecated === true }, place, pathItem });
    }
    if (listed.length > maxOperations) throw invalidDocument(`has over ${maxOperations} operations`);
  }
  if (!listed.length) throw invalidDocument('has no operations at #/paths');
  separateNames(listed.map(({ about }) => about));
  return listed;
}

/** A faulty path counts as one operation with no method, so that a filter can exclude it. */
function operationsOf(source: Source, pathItem: Place): [string, Place][] {
  try {
    const field = source.object(pathItem);
    return methods.flatMap((method) => (field(method).value === undefined ? [] : [[method, field(method)]]));
  } catch (error) {
    if (error instanceof DocumentFault) return [['', pathItem]];
    throw error;
  }
}

/** A name that a script can write without quotes: `issues/list-for-repo` becomes `issues_list_for_repo`. */
export function asIdentifier(text: string): string {
  if (/^[A-Za-z_]\w*$/.test(text)) return text;
  const words = text.normalize('NFD').replace(/\p{M}/gu, '').split(/\W+/).filter(Boolean);
  return words.join('_').replace(/^(?=\d|$)/, '_');
}

/**
 * Operations that share a name each get a suffix from their own method and path, unless one alone has it as its very
 * operationId. No name depends on order or on the filter, so a stored call never passes to another operation.
 */
function separateNames(operations: OpenApiOperation[]): void {
  const groups = new Map<string, OpenApiOperation[]>();
  for (const operation of operations) {
    if (!groups.get(operation.name)?.push(operation)) groups.set(operation.name, [operation]);
  }
  for (const [name, group] of groups) {
    const owners = group.length > 1 ? group.filter(({ operationId }) => operationId === name) : group;
    for (const operation of group) {
      if (owners.length !== 1 || owners[0] !== operation)
        operation.name = `${name}_${fingerprint(`${operation.method} ${operation.path}`)}`;
    }
  }
}
