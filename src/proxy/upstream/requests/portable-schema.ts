import { type Fields, invalid, isFields, pick } from '../../guards/pinned-request.js';

const kept = [
  'description',
  'minimum',
  'maximum',
  'minItems',
  'maxItems',
  'minLength',
  'maxLength',
  'pattern',
  'nullable',
];
/** These are told to the model in the description instead. */
const described = ['format', 'default', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf', 'uniqueItems'];

/** References can double a schema at every level, so what they add is bounded by the schema's own size. */
const mostGrowth = 3;
const deepestReference = 16;

/** A copy in the keywords that every provider takes. It may allow more, so callers check against the original. */
export function portableSchema(root: Fields): Fields {
  const { length } = JSON.stringify(root);
  let room = mostGrowth * length;
  // Each level of nesting copies the properties below it, which could keep the process busy for a minute.
  let copiesLeft = length;
  const sizes = new Map<Fields, number>();

  function follow(reference: string, trail: Fields[]): Fields {
    const [start, ...steps] = reference
      .split('/')
      .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
    const target = steps.reduce<unknown>((node, step) => Object(node)[step], root);
    if (start !== '#' || !isFields(target)) return {};
    const size = sizes.get(target) ?? JSON.stringify(target).length;
    sizes.set(target, size);
    if (size > room || trail.includes(target) || trail.length > deepestReference) {
      return convert({ type: typeof target.type === 'string' ? target.type.slice(0, 7) : 'object' }, trail);
    }
    room -= size;
    return convert(target, [...trail, target]);
  }

  function convert(schema: unknown, trail: Fields[]): Fields {
    if (!isFields(schema)) return {};
    const inner = (value: unknown) => convert(value, trail);
    const result: Fields = { ...pick(schema, kept), ...typeOf(schema) };
    const notes = pick(schema, described);

    const values = 'const' in schema ? [schema.const] : schema.enum;
    if (Array.isArray(values)) {
      const real = values.filter((value) => value !== null);
      const isText = real.length > 0 && real.every((value) => typeof value === 'string');
      if (isText)
        Object.assign(
          result,
          { type: 'string', enum: real },
          real.length < values.length && { nullable: true },
        );
      else notes.enum = values;
    }
    if (isFields(schema.properties)) {
      const entries = Object.entries(schema.properties).filter(([, value]) => value !== false);
      result.properties = Object.fromEntries(entries.map(([name, value]) => [name, inner(value)]));
    }
    if (Array.isArray(schema.required)) result.required = schema.required;
    if (result.type === 'array' || schema.items) {
      const tuple = schema.prefixItems ?? schema.items;
      result.items = Array.isArray(tuple) ? { anyOf: tuple.map(inner) } : inner(schema.items);
    }

    const bases = Array.isArray(schema.allOf) ? schema.allOf.map(inner) : [];
    if (typeof schema.$ref === 'string') bases.push(follow(schema.$ref, trail));
    const branches = schema.anyOf ?? schema.oneOf;
    if (Array.isArray(branches)) {
      const real = branches.filter((branch) => branch?.type !== 'null').map(inner);
      if (real.length < branches.length) result.nullable = true;
      if (real.length > 1) result.anyOf = real;
      else bases.push(...real);
    }
    const whole = merged([...bases, result]);
    copiesLeft -= Object.keys(whole.properties ?? {}).length;
    if (copiesLeft < 0)
      throw invalid('A schema nests allOf, anyOf or $ref too deeply for this model.', 'tools');
    if (Object.keys(notes).length) {
      whole.description = [whole.description, JSON.stringify(notes)]
        .filter((text) => typeof text === 'string')
        .join(' ');
    }
    return whole;
  }

  return convert(root, [root]);
}

function typeOf({ type }: Fields): Fields {
  if (!Array.isArray(type)) return type === undefined ? {} : { type };
  const types = type.filter((name) => name !== 'null');
  const anyOf = types.map((name) => ({ type: name, ...(name === 'array' && { items: {} }) }));
  return {
    ...(types.length > 1 ? { anyOf } : { type: types[0] }),
    ...(types.length < type.length && { nullable: true }),
  };
}

/** Gemini refuses a required name that is not among the properties. */
function merged(schemas: Fields[]): Fields {
  const { required: _, ...whole }: Fields = Object.fromEntries(schemas.flatMap(Object.entries));
  const properties = Object.fromEntries(schemas.flatMap((schema) => Object.entries(schema.properties ?? {})));
  const names = new Set(schemas.flatMap((schema) => schema.required ?? []));
  const required = [...names].filter((name) => typeof name === 'string' && Object.hasOwn(properties, name));
  return { ...whole, ...('properties' in whole && { properties }), ...(required.length > 0 && { required }) };
}
