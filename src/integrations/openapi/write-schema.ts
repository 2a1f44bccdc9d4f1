import { isUnsafeInteger, type Json, type JsonObject, mayBeRounded } from '../../sdk/base/json.js';
import { cut } from '../shared/imported-tools.js';
import { Merged } from './merge-schema.js';
import { DocumentFault, type Place, quoted, type Source } from './source.js';

/** `changes` are arguments too, but of a PATCH, where a field that is left out keeps its value and takes no default. */
export type Use = 'arguments' | 'changes' | 'result';

/** A schema to be written. */
export interface Wanted {
  places: Place[];
  /** The name of its argument or property. */
  name: string;
  description?: string;
  /** It is a branch of a choice in this schema, and so leaves out the same fields. */
  hidden?: ReadonlySet<string>;
}

interface Job extends Wanted {
  into: JsonObject;
  pointer: string;
  depth: number;
}

/** In characters of JSON, roughly. What does not fit keeps only its type, and the server checks the rest. */
const room = { arguments: 12_000, changes: 12_000, result: 4000 };
const perPart = 25;
const maxDepth = 10;
const maxChoices = 300;
const typeNames: Json[] = ['object', 'array', 'string', 'number', 'integer', 'boolean', 'null'];
const bounds = ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum'];
const limits = [...bounds, 'minLength', 'maxLength', 'minItems', 'maxItems'];
const nesting = ['properties', 'items', 'additionalProperties', 'oneOf', 'anyOf', 'required'];
const constraining = [...nesting, ...limits, 'nullable', 'type', 'enum', 'const'];

/** An integer that may pass 2^53 can also be given as its digits. */
const digits = '^-?\\d+$';

/**
 * Writes the document's schemas as one that stands alone, level by level until its room is used. It allows all that
 * they do. No `default` is written, since the SDK would send it: the server has its own.
 */
export class SchemaWriter {
  #left: number;
  readonly #jobs: Job[] = [];
  /** The pointer to each structure that is written, by the numbers of its parts. A repeat or a cycle refers to it. */
  readonly #written = new Map<string, string>();
  readonly #numbers = new Map<unknown, number>();

  constructor(
    private readonly source: Source,
    private readonly use: Use,
  ) {
    this.#left = room[use];
  }

  /** Returns the object that `finish` will fill. `pointer` is where the caller puts it. */
  add(wanted: Wanted, pointer: string, depth = 0): JsonObject {
    const into = {};
    this.#spend(wanted.name.length + perPart);
    this.#jobs.push({ ...wanted, into, pointer, depth });
    return into;
  }

  finish(): void {
    for (const job of this.#jobs) Object.assign(job.into, this.#write(job));
  }

  /** The properties that are sent, or that come back. */
  visibleFields({ fields }: Merged, hidden?: ReadonlySet<string>): [string, Place[]][] {
    const flag = this.use === 'result' ? 'writeOnly' : 'readOnly';
    return [...fields].filter(
      ([name, places]) =>
        !hidden?.has(name) &&
        places.every(({ value }) => value !== false) &&
        new Merged(this.source, places).get(flag) !== true,
    );
  }

  #spend(characters: number): void {
    this.#left -= characters;
    this.source.spend(Math.ceil(characters / perPart));
  }

  #write(job: Job): JsonObject {
    const merged = new Merged(this.source, job.places);
    const schema = this.#plain(merged, job);
    if (!merged.isOpen && !nesting.some((keyword) => merged.get(keyword))) return schema;
    const parts = merged.parts.filter(({ value }) =>
      constraining.some((keyword) => keyword in Object(value)),
    );
    const key = String(parts.map(({ value }) => this.#numberOf(value)));
    const $ref = job.hidden?.size ? undefined : this.#written.get(key);
    // With no description, it would inherit that of another property.
    if ($ref) return this.use === 'result' ? { $ref } : { $ref, description: schema.description ?? '' };
    const { unions, fields } = merged;
    const size = [...fields.keys()].reduce(
      (sum, { length }) => sum + length + perPart,
      perPart * unions.flat().length,
    );
    // A whole argument, a whole result and a result's items may overdraw, since little is said without them.
    const isTop = !job.depth || job.pointer === '#/items';
    if (job.depth >= maxDepth || size > this.#left + (isTop ? room.arguments : 0))
      return merged.types.includes('array') ? schema : { ...schema, additionalProperties: true };
    if (!job.hidden?.size) this.#written.set(key, job.pointer);
    return { ...schema, ...this.#structure(merged, unions, job) };
  }

  #numberOf(part: unknown): number {
    if (!this.#numbers.has(part)) this.#numbers.set(part, this.#numbers.size);
    return this.#numbers.get(part) as number;
  }

  #structure(merged: Merged, unions: Place[][], job: Job): JsonObject {
    const schema: JsonObject = {};
    const add = (wanted: Wanted, path: string) => this.add(wanted, `${job.pointer}/${path}`, job.depth + 1);
    const fields = new Map(this.visibleFields(merged, job.hidden));
    const hidden = new Set([
      ...(job.hidden ?? []),
      ...[...merged.fields.keys()].filter((name) => !fields.has(name)),
    ]);
    this.source.spend(hidden.size);
    if (fields.size) {
      const written = [...fields].map(([name, places]) => [name, add({ places, name }, propertyPath(name))]);
      schema.properties = Object.fromEntries(written);
    }
    const required = [...merged.required].filter((name) => !hidden.has(name));
    this.#spend(required.reduce((sum, { length }) => sum + length, 0));
    if (required.length) schema.required = required;
    const values = merged.all('additionalProperties').filter(({ value }) => typeof value === 'object');
    if (merged.isOpen)
      schema.additionalProperties =
        values.length === 1 && !merged.get('patternProperties') && !unions.length
          ? add({ places: values, name: '' }, 'additionalProperties')
          : true;
    const items = merged.all('items').filter(({ value }) => !Array.isArray(value));
    if (items.length && !merged.get('prefixItems'))
      schema.items = add({ places: items, name: job.name }, 'items');

    // Real documents' branches overlap, so each `oneOf` is read as `anyOf`.
    const choices = unions.map((branches, at) => {
      const path = unions.length > 1 ? `allOf/${at}/anyOf` : 'anyOf';
      const anyOf = branches.map((place, index) =>
        add({ places: [place], name: job.name, hidden }, `${path}/${index}`),
      );
      return { anyOf };
    });
    return { ...schema, ...(choices.length > 1 ? { allOf: choices } : choices[0]) };
  }

  /** All of a schema that holds no other. */
  #plain(merged: Merged, job: Job): JsonObject {
    const isResult = this.use === 'result';
    const isFile = !isResult && merged.isFile;
    const isLong = !isResult && merged.isLongInteger(job.name);
    const choices = this.#left > 0 ? choicesOf(merged) : undefined;
    const types = isFile ? ['string'] : this.#types(merged, choices);
    const schema: JsonObject = {};
    if (isLong && types.length) types.push('string');
    if (types.length) schema.type = types.length > 1 ? types : (types[0] as Json);
    if (choices) schema.enum = choices;
    if (merged.get('nullable') === true) schema.nullable = true;
    if (isResult) {
      this.#spend(JSON.stringify(schema).length);
      return schema;
    }
    if (isLong) schema.pattern = digits;
    else if (!isFile && /^[\w-]{1,30}$/.test(merged.text('format'))) schema.format = merged.text('format');
    for (const keyword of isFile ? [] : limits) {
      const value = merged.get(keyword);
      const isFlag = value === true && keyword.startsWith('exclusive');
      if (isFlag || (typeof value === 'number' && Math.abs(value) <= Number.MAX_SAFE_INTEGER))
        schema[keyword] = value;
    }
    const description = this.#describe(merged, job, isFile);
    if (description) schema.description = description;
    this.#spend(JSON.stringify(schema).length);
    return schema;
  }

  #types(merged: Merged, choices?: Json[]): Json[] {
    const types = merged.types.map((type) =>
      typeof type === 'string' ? type.slice(0, 20).toLowerCase() : (type ?? 'null'),
    );
    const unknown = types.find((type) => !typeNames.includes(type));
    if (unknown === undefined) return choices ? [] : types;
    if (this.use === 'result') return [];
    const place = merged.all('type')[0] as Place;
    throw new DocumentFault(place, `must be one of ${typeNames.join(', ')}, not ${quoted(unknown)}`);
  }

  /** A third party's regular expression could freeze the page, so the model is told of it and the server checks it. */
  #describe(merged: Merged, { description, depth }: Job, isFile: boolean): string {
    const pattern = merged.text('pattern');
    const preset = this.use === 'changes' ? undefined : merged.get('default');
    const isShort = typeof preset !== 'object' && preset !== undefined && String(preset).length <= 50;
    const notes = [
      isFile && 'A file, as a data: URL.',
      pattern && pattern.length <= 100 && `Must match /${pattern}/.`,
      isShort && preset !== '' && !mayBeRounded(preset) && `Default: ${JSON.stringify(preset)}.`,
    ];
    // Structure is worth more than words, so descriptions stop while there is still room for it.
    const hasRoom = this.#left > (depth ? room.arguments / 2 : room.arguments / 4);
    const words = hasRoom && plainWords(description || merged.text('description'), depth ? 120 : 240);
    return [words, ...notes].filter(Boolean).join(' ');
  }
}

export const propertyPath = (name: string): string =>
  `properties/${encodeURIComponent(name.replaceAll('~', '~0').replaceAll('/', '~1'))}`;

/** The values of an `enum` or a `const`, if they are few and plain. They then stand in for the type. */
function choicesOf(merged: Merged): Json[] | undefined {
  const only = merged.get('const');
  const listed = only === undefined ? merged.get('enum') : [only];
  if (!Array.isArray(listed) || !listed.length || listed.length > maxChoices) return undefined;
  const isPlain = (value: Json): boolean =>
    value === null || (typeof value !== 'object' && !mayBeRounded(value) && String(value).length <= 100);
  const { types } = merged;
  if (!listed.every(isPlain) || types.includes('array') || types.includes('object')) return undefined;
  // Unquoted in YAML, the values of a string are read as numbers or flags. Generators also quote those of a number.
  const isText = types.includes('string') && types.every((type) => type === 'string' || type === 'null');
  const isNumber = !types.includes('string') && (types.includes('integer') || types.includes('number'));
  return listed.map((value) => {
    if (isText && value !== null) return String(value);
    const isQuoted =
      isNumber && typeof value === 'string' && /^-?\d+$/.test(value) && !isUnsafeInteger(value);
    return isQuoted ? Number(value) : value;
  });
}

/** The start of a description, on one line and without the tags and addresses that would cost a model tokens. */
export function plainWords(text: unknown, length: number): string {
  if (typeof text !== 'string') return '';
  const start = text.slice(0, 4 * length);
  const words = start.replace(
    /<\/?(a|b|br|code|em|i|li|p|strong|ul)\b[^<>]*>|\[([^[\]]*)\]\([^()]*\)/g,
    (_, tag, label) => (/^(br|li|p)$/.test(tag) ? ' ' : (label ?? '')),
  );
  return cut(words.replace(/\s+/g, ' '), length);
}
