import { isObject, isUnsafeInteger, type Json, type JsonObject } from '../../sdk/base/json.js';
import { DocumentFault, inside, type Place, type Source } from './source.js';

const maxParts = 200;

/** One level of a schema, with what its `$ref` and `allOf` add. */
export class Merged {
  /** The schema itself comes first. */
  readonly parts: Place[] = [];
  #fields?: Map<string, Place[]>;

  /** A value must fit all of `places`. */
  constructor(
    private readonly source: Source,
    places: Place[],
  ) {
    const seen = new Set<unknown>();
    const add = (place: Place): void => {
      const { value } = place;
      source.spend(1);
      if (value === undefined || typeof value === 'boolean' || seen.has(value)) return;
      if (!isObject(value)) throw new DocumentFault(place, 'must be a schema, such as { "type": "string" }');
      if (seen.add(value).size > maxParts)
        throw new DocumentFault(
          places[0] as Place,
          `combines over ${maxParts} schemas through $ref and allOf`,
        );
      this.parts.push(place);
      if (value.$ref !== undefined) add(source.target(place));
      if (value.allOf) source.list(inside(place, 'allOf')).forEach(add);
    };
    places.forEach(add);
  }

  /** Each place at which a part has this keyword. */
  all(keyword: string): Place[] {
    return this.parts
      .filter(({ value }) => Object(value)[keyword] != null)
      .map((part) => inside(part, keyword));
  }

  get(keyword: string): Json | undefined {
    for (const { value } of this.parts) {
      const found = (value as JsonObject)[keyword];
      if (found != null) return found;
    }
    return undefined;
  }

  /** The declared types, or the one that other keywords imply. */
  get types(): Json[] {
    const implied = this.get('properties') ? 'object' : this.get('items') ? 'array' : [];
    const type = this.get('type') ?? implied;
    return Array.isArray(type) ? type.slice(0, 10) : [type];
  }

  /** The schemas of each property. */
  get fields(): Map<string, Place[]> {
    if (this.#fields) return this.#fields;
    const fields = new Map<string, Place[]>();
    for (const [name, place] of this.all('properties').flatMap((each) => this.source.entries(each)))
      if (!fields.get(name)?.push(place)) fields.set(name, [place]);
    this.#fields = fields;
    return fields;
  }

  /** Generators also write `required: true` on a property, which is ignored. */
  get required(): Set<string> {
    const lists = this.all('required').filter(({ value }) => Array.isArray(value));
    return new Set(
      lists
        .flatMap((list) => this.source.list(list))
        .flatMap(({ value }) => (typeof value === 'string' ? value : [])),
    );
  }

  /** The branches of each `oneOf` and `anyOf`. A base type's list of subtypes says nothing more inside one of them. */
  get unions(): Place[][] {
    const { source } = this;
    const unions = [...this.all('oneOf'), ...this.all('anyOf')].map((union) => source.list(union));
    const own = new Set(unions.length ? this.parts.map(({ value }) => value) : []);
    const isOwn = (branch: Place): boolean =>
      Object(branch.value).$ref && own.has(source.target(branch).value);
    return unions.filter((branches) => branches.length && !branches.some(isOwn));
  }

  /** It may have keys that `properties` does not list. */
  get isOpen(): boolean {
    const listElsewhere = ['patternProperties', 'unevaluatedProperties', 'if', 'dependentSchemas'];
    return (
      this.all('additionalProperties').some(({ value }) => value) ||
      listElsewhere.some((keyword) => this.get(keyword)) ||
      (!!this.get('discriminator') && !this.get('oneOf') && !this.get('anyOf'))
    );
  }

  get isFile(): boolean {
    const isEncoded = this.get('contentEncoding') || /json|^text/.test(String(this.text('contentMediaType')));
    return (
      this.get('format') === 'binary' ||
      this.get('type') === 'file' ||
      (!!this.get('contentMediaType') && !isEncoded)
    );
  }

  /** It is an integer that may pass 2^53: by its format or its limit, or as an id with no limit. */
  isLongInteger(name: string): boolean {
    const { types } = this;
    if (!types.includes('integer') || types.includes('string')) return false;
    const maximum = this.get('maximum') ?? this.get('exclusiveMaximum');
    if (typeof maximum === 'number') return maximum > Number.MAX_SAFE_INTEGER;
    const format = this.text('format');
    return (
      (typeof maximum === 'string' && isUnsafeInteger(maximum)) ||
      (format ? /int64|long|snowflake/.test(format) : /(^|[^a-z])ids?$|I[dD]s?$/.test(name.slice(-5)))
    );
  }

  /** The start of a keyword's text. */
  text(keyword: string): string {
    const value = this.get(keyword);
    return typeof value === 'string' ? value.slice(0, 2000) : '';
  }
}
