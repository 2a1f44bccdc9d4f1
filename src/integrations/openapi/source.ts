import { isObject, type Json, type JsonObject, keysOfPointer } from '../../sdk/base/json.js';
import { AgentError } from '../../sdk/index.js';
import { cut } from '../shared/imported-tools.js';

/** A value of the document, and the JSON pointer at which it stands. */
export interface Place<Value = Json | undefined> {
  value: Value;
  at: string;
}

/** A fault of one operation, which leaves the others usable. */
export class DocumentFault extends Error {
  constructor({ at }: Place, problem: string) {
    super(`${cut(at, 200)} ${problem}`);
  }
}

export const invalidDocument = (problem: string): AgentError =>
  new AgentError('invalid_document', `The OpenAPI document ${problem}.`);

/** A value from the document, short enough for a message. */
export const quoted = (value: unknown): string =>
  typeof value === 'object' && value ? 'a list or an object' : JSON.stringify(cut(String(value)));

export function inside({ value, at }: Place, key: string): Place {
  const part =
    typeof value === 'object' && value && Object.hasOwn(value, key) ? Object(value)[key] : undefined;
  // An empty key in YAML is null, and means the same as no key.
  return {
    value: part ?? undefined,
    at: `${at}/${key.slice(0, 200).replaceAll('~', '~0').replaceAll('/', '~1')}`,
  };
}

/** GitHub's document takes about 350,000. References could make a small one take any number. */
const maxSteps = 2_000_000;
const maxReferenceLength = 1000;

/** Reads an OpenAPI document without copying or changing it, and counts the work. */
export class Source {
  readonly root: Place<JsonObject>;
  #steps = 0;
  readonly #targets = new Map<string, Place>();

  constructor(document: unknown) {
    if (!isObject(document)) throw invalidDocument('is not an object with "openapi" and "paths"');
    const { openapi, swagger } = document;
    if (swagger) throw invalidDocument('is Swagger 2. Convert it to OpenAPI 3, as swagger2openapi does');
    if (!openapi) throw invalidDocument('has no version at #/openapi, such as "3.1.0"');
    // Unquoted, YAML reads 3.0 as the number 3.
    if (typeof openapi === 'object' || !/^3($|\.[01]\b)/.test(String(openapi)))
      throw invalidDocument(`has the version ${quoted(openapi)} at #/openapi. Only 3.0 and 3.1 are read`);
    this.root = { value: document, at: '#' };
  }

  spend(steps: number): void {
    this.#steps += steps;
    if (this.#steps > maxSteps)
      throw invalidDocument(`expands to over ${maxSteps} parts. Choose fewer operations with filter`);
  }

  /** What the `$ref` of this place refers to. Only the document itself is searched. */
  target(holder: Place): Place {
    const place = inside(holder, '$ref');
    const { value: reference } = place;
    if (typeof reference !== 'string' || reference.length > maxReferenceLength)
      throw new DocumentFault(place, 'must be a pointer, such as "#/components/schemas/Order"');
    if (!reference.startsWith('#'))
      throw new DocumentFault(
        place,
        `leads outside the document, to ${quoted(reference)}, which is not fetched. Bundle the files into one`,
      );
    const found = this.#targets.get(reference) ?? this.#find(reference);
    if (found?.value === undefined)
      throw new DocumentFault(place, `refers to ${quoted(reference)}, which is not in the document`);
    this.#targets.set(reference, found);
    return found;
  }

  /** The object at this place, after any references. Fields beside a `$ref` come before its target's. */
  object(start: Place): (key: string) => Place {
    const chain = new Map<Json, Place>();
    for (let place = start; ; place = this.target(place)) {
      if (!isObject(place.value)) throw new DocumentFault(place, 'must be an object');
      if (chain.has(place.value)) throw new DocumentFault(start, 'has a $ref that leads back to itself');
      chain.set(place.value, place);
      this.spend(1);
      if (place.value.$ref === undefined) break;
    }
    return (key) => {
      const fields = [...chain.values()].map((link) => inside(link, key));
      return fields.find(({ value }) => value !== undefined) ?? (fields.at(-1) as Place);
    };
  }

  /** The items of a list, which may be absent. */
  list(place: Place): Place[] {
    const { value = [] } = place;
    if (!Array.isArray(value)) throw new DocumentFault(place, 'must be a list');
    this.spend(value.length);
    return value.map((_, index) => inside(place, String(index)));
  }

  /** The entries of an object, which may be absent. */
  entries(place: Place): [string, Place][] {
    const { value = {} } = place;
    // PHP writes an empty object as [].
    if (!isObject(value) && Object(value).length !== 0) throw new DocumentFault(place, 'must be an object');
    const keys = Object.keys(Object(value));
    this.spend(keys.length);
    return keys.map((key) => [key, inside(place, key)]);
  }

  #find(reference: string): Place | undefined {
    if (!reference.startsWith('#/')) return undefined;
    try {
      return keysOfPointer(decodeURIComponent(reference)).reduce<Place>(inside, this.root);
    } catch {
      return undefined;
    }
  }
}
