import { isObject, type Json, type JsonObject } from '../base/json.js';
import { anything, merge, nothing, withExactType } from './merge-schemas.js';
import { appliesInPlace, constrains, hasKeyword, listIn, pick } from './schema-keywords.js';
import { indexSource, inLatestDraft } from './source-schema.js';

/** One level of a schema, with its `$ref` and `allOf` merged in. The parts inside `core` have yet to be read. */
interface Reading {
  /** The constraints. Every reference to one definition has the same object here. */
  core: JsonObject;
  /** `description`, `default` and the like. */
  notes: JsonObject;
  takesNull: boolean;
  /** It takes null, and `core` alone does not. */
  orNull: boolean;
}

function readingOf(core: JsonObject, takesNull: boolean, orNull = false): Reading {
  return { core, notes: {}, takesNull, orNull };
}

const onlyForReading = /^(\$\w+|components|discriminator|(x-)?nullable|xml|externalDocs)$/;
const isNote = (keyword: string): boolean => !constrains(keyword) && !onlyForReading.test(keyword);
const isConditional = /^(not|if|then|else)$/;
const readApart = /^((all|any|one)Of|unevaluated\w+|\$defs|definitions)$/;

/** Whether a title only repeats a name, as those that Pydantic writes do. */
export function repeatsName(title: Json | undefined, name = ''): boolean {
  const letters = (text: string): string => text.replace(/[\s_-]/g, '').toLowerCase();
  return letters(String(title)) === letters(name);
}

/** Returns a function that reads any subschema of `root`, and caches it. It throws after `allowance` subschemas. */
export function schemaReader(root: JsonObject, allowance: number): (part: Json) => Reading {
  const source = indexSource(root);
  const readings = new Map<JsonObject, Reading>();
  const open = new Set<JsonObject>();
  let cycles = 0;

  function read(part: Json): Reading {
    if (!isObject(part)) return part ? readingOf(anything, true) : readingOf(nothing, false);
    const known = readings.get(part);
    if (known) return known;
    // A cycle, as when an OpenAPI base type lists the subtypes that extend it. The second visit adds no constraint.
    if (open.has(part)) return read(++cycles > 0);
    if (--allowance < 0) throw new Error('its parts combine in too many ways');
    const before = cycles;
    open.add(part);
    const reading = combine(part);
    open.delete(part);
    if (cycles === before || !open.size) readings.set(part, reading);
    return reading;
  }

  function asPart(reading: Reading): JsonObject {
    const part = {};
    readings.set(part, reading);
    return part;
  }

  // The same set of parts gives the same object, so that merging two recursive schemas comes to an end.
  const numbers = new Map<Json, number>();
  const merged = new Map<string, JsonObject>();
  const members = new Map<Json, Json[]>();
  function both(a: Json, b: Json): Json {
    const allOf = [...new Set([a, b].flatMap((part) => members.get(part) ?? [part]))];
    for (const part of allOf) if (!numbers.has(part)) numbers.set(part, numbers.size);
    const key = String(allOf.map((part) => numbers.get(part)).sort());
    const part = merged.get(key) ?? { allOf };
    merged.set(key, part);
    members.set(part, allOf);
    return part;
  }

  function intersect(a: Reading, b: Reading): Reading {
    const takesNull = a.takesNull && b.takesNull;
    const core = merge(a.core, b.core, both);
    // What `merge` left in `allOf` has been read already.
    for (const left of listIn(core.allOf) as JsonObject[]) readings.set(left, readingOf(left, false));
    const orNull = takesNull && (a.orNull || b.orNull);
    return { core, notes: { ...a.notes, ...b.notes }, takesNull, orNull };
  }

  function combine(part: JsonObject): Reading {
    const all = inLatestDraft(part);
    const own = source.hidesSiblings(part) ? {} : pick(all, constrains);
    const { allOf, anyOf, oneOf } = own;
    const whole = [
      readTarget(part),
      ...listIn(allOf).map(read),
      readPlain(pick(own, (keyword) => !isConditional.test(keyword) && !readApart.test(keyword))),
      'const' in part && 'enum' in part && 'enum' in own && readPlain({ enum: part.enum as Json }),
      readConditional(pick(own, (keyword) => isConditional.test(keyword))),
      anyOf && readUnion('anyOf', listIn(anyOf).map(read)),
      // A discriminator picks the branch, so the branches need not exclude each other.
      oneOf && readUnion(part.discriminator ? 'anyOf' : 'oneOf', listIn(oneOf).map(read)),
    ]
      .filter((reading) => !!reading)
      .reduce(intersect);
    const addsNull = !whole.takesNull && (part.nullable ?? part['x-nullable']) === true;
    return {
      core: withUnevaluated(whole.core, own),
      notes: { ...whole.notes, ...pick(all, isNote) },
      takesNull: whole.takesNull || addsNull,
      orNull: whole.orNull || addsNull,
    };
  }

  function readTarget(part: JsonObject): Reading | undefined {
    const target = source.targetOf(part);
    if (target === undefined) return undefined;
    const reading = read(target);
    const isName = repeatsName(reading.notes.title, String(part.$ref).split('/').at(-1));
    return { ...reading, notes: pick(reading.notes, (keyword) => keyword !== 'title' || !isName) };
  }

  function readConditional(core: JsonObject): Reading | undefined {
    if (!('not' in core || 'if' in core)) return undefined;
    const takesNull = (part: Json = true): boolean => read(part).takesNull;
    const refused = read(core.not ?? false);
    if (refused.core === anything) return read(false);
    if (refused.takesNull) return readingOf(core, false);
    return readingOf(core, !('if' in core) || takesNull(takesNull(core.if) ? core.then : core.else));
  }

  function readUnion(keyword: 'anyOf' | 'oneOf', branches: Reading[]): Reading {
    const isAny = keyword === 'anyOf';
    const nulls = branches.filter(({ takesNull }) => takesNull).length;
    if (!isAny && nulls > 1) return readingOf({ oneOf: branches.map(asPart) }, false);
    const holdsOnly = ({ core, notes }: Reading, keywords: string): boolean =>
      String(Object.keys({ ...core, ...notes }).sort()) === keywords;
    let options = branches
      .filter(({ core }) => core !== nothing)
      .flatMap((branch) =>
        isAny && holdsOnly(branch, 'anyOf')
          ? listIn(branch.core.anyOf).map(read)
          : { ...branch, takesNull: branch.takesNull && !branch.orNull, orNull: false },
      );
    if (isAny) options = [...new Map(options.map((option) => [option.core, option])).values()];
    const takesNull = nulls > 0;
    const orNull = takesNull && !options.some((option) => option.takesNull);
    if (options.length < 2) return { ...(options[0] ?? read(false)), takesNull, orNull };

    // A choice between bare types is a list of types, and one between constants is an `enum`.
    const listed = options.every((option) => holdsOnly(option, 'type'))
      ? 'type'
      : options.every((option) => holdsOnly(option, 'enum,type')) && 'enum';
    if (listed) {
      const values = options.flatMap(({ core }) => listIn(core[listed]));
      const core = withExactType({ [listed]: values });
      if (isAny || listIn(core[listed]).length === values.length) return readingOf(core, takesNull, orNull);
    }
    return readingOf({ [keyword]: options.map(asPart) }, takesNull, orNull);
  }

  return read;
}

function readPlain(own: JsonObject): Reading {
  if (!Object.keys(own).length) return readingOf(anything, true);
  const exact = withExactType(own);
  if (!exact.type) return readingOf(exact, exact !== nothing);
  const types = listIn(exact.type);
  const takesNull = types.includes('null');
  const core = withExactType({ ...exact, type: types.filter((type) => type !== 'null') });
  return readingOf(core, takesNull, takesNull);
}

/** Where everything else is merged, `unevaluated…` means the same as `additionalProperties` or `items`, and becomes that. */
function withUnevaluated(core: JsonObject, own: JsonObject): JsonObject {
  const added = pick(own, (keyword) => keyword.startsWith('unevaluated'));
  if (core === nothing || !Object.keys(added).length) return core;
  if (hasKeyword(core, appliesInPlace) || hasKeyword(core, /^(contains|unevaluated)/))
    return { ...added, ...core };
  const { unevaluatedProperties: additionalProperties, unevaluatedItems: items } = added;
  const plainer = { additionalProperties, items } as JsonObject;
  return { ...pick(plainer, (keyword) => plainer[keyword] !== undefined), ...core };
}
