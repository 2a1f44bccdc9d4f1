import { isObject, type JsonObject } from '../../sdk/base/json.js';
import { isRead } from './http.js';
import { asIdentifier, type Listed } from './list-operations.js';
import { Merged } from './merge-schema.js';
import {
  isJsonType,
  maxArguments,
  type Parameter,
  queryStyles,
  type Reserved,
  readParameters,
  readStyle,
  type Style,
} from './read-parameters.js';
import { DocumentFault, inside, type Place, type Source } from './source.js';
import { propertyPath, SchemaWriter, type Wanted } from './write-schema.js';

export interface Body {
  mediaType: string;
  kind: 'json' | 'form' | 'multipart' | 'text' | 'file';
  schema: Place;
  /** The fields of a form that have a style of their own. */
  styles: Map<string, Style>;
  /** Many documents leave this out of a body that is required. */
  isRequired?: boolean;
  description?: string;
  /** The argument that holds it. With none, its fields are arguments themselves. */
  argument?: string;
}

/** What a tool needs of its operation to make a request. */
export interface Operation {
  method: string;
  path: string;
  /** Each with its name among the tool's arguments. */
  parameters: (Parameter & { argument: string })[];
  body?: Body;
}

interface Argument extends Wanted {
  isRequired?: boolean;
}

/** Reads an operation's parameters and body, and makes them one object of arguments. */
export function readOperation(source: Source, listed: Listed, reserved: Reserved) {
  const { method, path } = listed.about;
  const all = new Map<string, Argument>();
  const freeName = (name: string, suffix: string): string => {
    let free = name;
    for (let count = 1; all.has(free); count++) free = `${name}_${suffix}${count > 1 ? count : ''}`;
    return free;
  };
  const parameters = readParameters(source, listed, reserved).map((parameter) => {
    const argument = freeName(asIdentifier(parameter.name).slice(0, 50), parameter.location);
    source.spend(all.size >> 3);
    all.set(argument, { ...parameter, places: [parameter.schema] });
    return { ...parameter, argument };
  });

  const writer = new SchemaWriter(source, method === 'PATCH' ? 'changes' : 'arguments');
  // OpenAPI 3.0 says to ignore the body of a GET, and `fetch` cannot send one.
  const body = isRead(method) ? undefined : readBody(source, source.object(listed.place)('requestBody'));
  const fields = body && plainFields(new Merged(source, [body.schema]), body, writer);
  if (fields?.every(({ name }) => !all.has(name))) for (const field of fields) all.set(field.name, field);
  else if (body) {
    body.argument = freeName('body', 'content');
    all.set(body.argument, wholeBody(body));
  }

  const properties = [...all].map(([name, each]) => [name, writer.add(each, `#/${propertyPath(name)}`)]);
  writer.finish();
  const inputSchema: JsonObject = {
    type: 'object',
    properties: Object.fromEntries(properties),
    required: [...all.keys()].filter((name) => all.get(name)?.isRequired),
    additionalProperties: false,
  };
  const operation: Operation = { method, path, parameters, body };
  return { operation, inputSchema };
}

/** A body's fields as arguments, if they say all that its schema does and every provider takes their names. */
function plainFields(
  merged: Merged,
  { kind, isRequired }: Body,
  writer: SchemaWriter,
): Argument[] | undefined {
  if (kind === 'text' || kind === 'file' || merged.isOpen || merged.unions.length) return undefined;
  const { required } = merged;
  const fields = writer
    .visibleFields(merged)
    .map(([name, places]) => ({ name, places, isRequired: required.has(name) }));
  const isPlain =
    merged.fields.size > 0 &&
    fields.length <= maxArguments &&
    [...required].every((name) => merged.fields.has(name)) &&
    !(isRequired === false && fields.some((field) => field.isRequired)) &&
    fields.every(({ name }) => /^(?!__proto__)[\w.-]{1,64}$/.test(name));
  return isPlain ? fields : undefined;
}

function wholeBody({ kind, schema, mediaType, description, isRequired }: Body): Argument {
  const standIn = { text: { type: 'string' }, file: { type: 'file' } }[kind as string];
  return {
    name: '',
    places: [standIn ? { at: schema.at, value: standIn } : schema],
    description: kind === 'text' ? `Text of the type ${mediaType}.` : description,
    isRequired,
  };
}

/** In order of preference. */
const bodyKinds: [Body['kind'], RegExp][] = [
  ['json', /^application\/json\s*(;|$)/i],
  ['json', /^[^;*]*[/+]json\s*(;|$)/i],
  ['form', /^application\/x-www-form-urlencoded/i],
  ['multipart', /^multipart\/form-data/i],
  ['json', /^(\*|application)\/\*/],
  ['text', /^text\/|\b(xml|ya?ml|ndjson|graphql|sql|jwt)\b/i],
  ['file', /./],
];

const isMediaType = (text: string): boolean => /^[!-~][ -~]{0,200}$/.test(text);

function readBody(source: Source, place: Place): Body | undefined {
  if (place.value === undefined) return undefined;
  const field = source.object(place);
  const content = source.entries(field('content'));
  const [, misnamed] = content.find(([mediaType]) => !isMediaType(mediaType)) ?? [];
  if (misnamed) throw new DocumentFault(misnamed, 'must be named by a media type');
  for (const [preferred, pattern] of bodyKinds) {
    const [listed, media] = content.find(([mediaType]) => pattern.test(mediaType)) ?? [];
    if (!listed || !media) continue;
    const schema = inside(media, 'schema');
    const isAny = listed.includes('*');
    const kind = isAny && new Merged(source, [schema]).isFile ? 'file' : preferred;
    const usual = { json: 'application/json', text: 'text/plain' }[kind as string];
    return {
      mediaType: (isAny && usual) || listed,
      kind,
      schema,
      styles: readEncodings(source, inside(media, 'encoding')),
      isRequired: field('required').value as boolean | undefined,
      description: field('description').value as string | undefined,
    };
  }
  return undefined;
}

function readEncodings(source: Source, place: Place): Map<string, Style> {
  const styles = new Map<string, Style>();
  for (const [name, encoding] of source.entries(place)) {
    const { style, explode, contentType } = isObject(encoding.value) ? encoding.value : ({} as JsonObject);
    if (style || explode !== undefined)
      styles.set(name, readStyle(name, source.object(encoding), queryStyles));
    else if (contentType === 'application/json') styles.set(name, { name, style: 'json', explode: false });
  }
  return styles;
}

/** The media types of an operation's successes, and the schema of their JSON. */
export function readResponses(source: Source, { place }: Listed) {
  const responses = source.entries(inside(place, 'responses'));
  const media = responses
    .filter(([status, { value }]) => status.startsWith('2') && value !== undefined)
    .flatMap(([, response]) => source.entries(source.object(response)('content')))
    .filter(([mediaType]) => isMediaType(mediaType));
  const mediaTypes = [...new Set(media.map(([mediaType]) => mediaType))];
  // Springdoc describes its JSON as */*.
  const [, json] = media.find(([mediaType]) => isJsonType(mediaType) || mediaType === '*/*') ?? [];
  const schema = json && inside(json, 'schema');
  if (!schema?.value) return { mediaTypes };
  const writer = new SchemaWriter(source, 'result');
  const resultSchema = writer.add({ places: [schema], name: '' }, '#');
  writer.finish();
  return { mediaTypes, resultSchema };
}
