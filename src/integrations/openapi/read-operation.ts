import { isObject, type JsonObject } from '../../sdk/base/json.js';
import { asIdentifier, type Listed, maxNameLength } from './list-operations.js';
import { Merged } from './merge-schema.js';
import { isHeaderName } from './options.js';
import { DocumentFault, inside, type Place, quoted, type Source } from './source.js';
import { propertyPath, SchemaWriter, type Wanted } from './write-schema.js';

/** How a value is written in a path, a query, a header or a form. The style `json` is a parameter's JSON `content`. */
export interface Style {
  name: string;
  style: string;
  explode: boolean;
}

export interface Parameter extends Style {
  location: string;
  /** Its name among the tool's arguments. */
  argument: string;
  schema: Place;
}

export interface Body {
  mediaType: string;
  kind: 'json' | 'form' | 'multipart' | 'text' | 'file';
  schema: Place;
  /** The fields of a form that have a style of their own. */
  styles: Map<string, Style>;
  /** The argument that holds it. With none, its fields are arguments themselves. */
  argument?: string;
  isRequired: boolean;
}

/** What a tool needs of its operation to make a request. */
export interface Operation {
  method: string;
  path: string;
  parameters: Parameter[];
  body?: Body;
}

/** Names that are the owner's to fill in, in lower case. */
export interface Reserved {
  header: Set<string>;
  query: Set<string>;
}

const styles = new Map([
  ['path', ['simple', 'label', 'matrix']],
  ['query', ['form', 'spaceDelimited', 'pipeDelimited', 'deepObject']],
  ['header', ['simple']],
  ['cookie', ['form']],
]);

/** Credentials, headers that could change a request's method or target, and those that `fetch` sets itself. */
const neverAnArgument =
  /^(.*authorization|(set-)?cookie2?|(x-)?(api-?key|idempotency-key)|accept(-charset|-encoding)?|content-(type|length)|host|origin|connection|expect|keep-alive|te|trailer|transfer-encoding|upgrade|via|forwarded|(proxy|sec|x-forwarded)-.*|x-(http-)?method(-override)?|x-(original|rewrite)-ur[il])$/;

export const isJsonType = (mediaType: string): boolean => /^[^;]*[/+]json\s*(;|$)/i.test(mediaType);
export const placeholder = /\{([^{}]*)\}/g;
const maxArguments = 1000;

/** Reads an operation's parameters and body, and makes them one object of arguments. */
export function readOperation(source: Source, listed: Listed, reserved: Reserved) {
  const { method, path } = listed.about;
  const field = source.object(listed.place);
  const declared = readParameters(source, listed).filter(({ location, name }) => {
    const lower = name.toLowerCase();
    if (location === 'header')
      return !reserved.header.has(lower) && !neverAnArgument.test(lower.replaceAll('_', '-'));
    return location === 'path' || (location === 'query' && !reserved.query.has(lower));
  });
  const wanted = new Map<string, Wanted>();
  const required: string[] = [];
  const freeName = (name: string, suffix: string): string =>
    wanted.has(name) ? freeName(`${name}_${suffix}`, suffix) : name;
  const parameters = declared.map(({ isRequired, description, ...parameter }): Parameter => {
    const argument = freeName(asIdentifier(parameter.name).slice(0, 50), parameter.location);
    wanted.set(argument, { places: [parameter.schema], name: parameter.name, description });
    if (isRequired) required.push(argument);
    return { ...parameter, argument };
  });

  const writer = new SchemaWriter(source, method === 'PATCH' ? 'changes' : 'arguments');
  const requestBody = field('requestBody');
  // OpenAPI 3.0 says to ignore the body of a GET, and `fetch` cannot send one.
  const body = /^(GET|HEAD)$/.test(method) ? undefined : readBody(source, requestBody);
  if (body) {
    const merged = new Merged(source, [body.schema]);
    const fields = writer.visibleFields(merged);
    const needs = merged.required;
    const needed = fields.map(([name]) => name).filter((name) => needs.has(name));
    const bodyField = source.object(requestBody);
    const isPlain =
      !/text|file/.test(body.kind) &&
      !merged.isOpen &&
      !merged.unions.length &&
      fields.length > 0 &&
      fields.length <= maxArguments &&
      [...needs].every((name) => merged.fields.has(name)) &&
      !(needed.length && bodyField('required').value === false) &&
      fields.every(([name]) => !wanted.has(name) && /^(?!__proto__)[\w.-]{1,64}$/.test(name));
    if (isPlain) {
      for (const [name, places] of fields) wanted.set(name, { places, name });
      required.push(...needed);
    } else {
      body.argument = freeName('body', 'content');
      const standIn = { type: 'string', ...(body.kind === 'file' && { format: 'binary' }) };
      const places = [/text|file/.test(body.kind) ? { ...body.schema, value: standIn } : body.schema];
      const description =
        body.kind === 'text' ? `The ${body.mediaType} text.` : bodyField('description').value;
      wanted.set(body.argument, { places, name: '', description: description as string });
      if (body.isRequired) required.push(body.argument);
    }
  }

  const properties = [...wanted].map(([name, each]) => [name, writer.add(each, `#/${propertyPath(name)}`)]);
  writer.finish();
  const inputSchema: JsonObject = {
    type: 'object',
    properties: Object.fromEntries(properties),
    required,
    additionalProperties: false,
  };
  const operation: Operation = { method, path, parameters, body };
  return { operation, inputSchema };
}

/** Those of the path come first, and so keep their own names as arguments. */
function readParameters(source: Source, { place, pathItem, about: { path } }: Listed) {
  if (
    path.length > maxNameLength ||
    !path.startsWith('/') ||
    /[\\\t\n\r]|\/(\.|%2e){1,2}([/?#]|$)/i.test(path)
  )
    throw new DocumentFault(pathItem, 'must be a path that starts with "/" and has no "." or ".." in it');
  const places = [pathItem, place].flatMap((holder) => source.list(source.object(holder)('parameters')));
  if (places.length > maxArguments) throw new DocumentFault(place, `has over ${maxArguments} parameters`);
  // The operation's own replace those of its path.
  const read = places.map((each) => readParameter(source, each));
  const keyOf = ({ location, name }: Pick<Parameter, 'location' | 'name'>) =>
    `${location} ${location === 'header' ? name.toLowerCase() : name}`;
  const byKey = new Map(read.map((parameter) => [keyOf(parameter), parameter]));
  const inPath = new Set([...path.matchAll(placeholder)].map(([, name]) => name as string));
  for (const name of inPath) {
    if (!byKey.has(`path ${name}`))
      throw new DocumentFault(inside(place, 'parameters'), `must have the path parameter ${quoted(name)}`);
  }
  const all = [...byKey.values()].filter(({ location, name }) => location !== 'path' || inPath.has(name));
  return [...styles.keys()].flatMap((where) => all.filter(({ location }) => location === where));
}

function readParameter(source: Source, place: Place) {
  const field = source.object(place);
  const name = field('name').value;
  const location = field('in').value as string;
  const known = styles.get(location);
  if (!known)
    throw new DocumentFault(field('in'), `must be path, query, header or cookie, not ${quoted(location)}`);
  if (
    typeof name !== 'string' ||
    !name ||
    name.length > 200 ||
    (location === 'header' && !isHeaderName(name))
  )
    throw new DocumentFault(field('name'), `must be the name of a ${location} parameter`);
  const [mediaType, content] = source.entries(field('content'))[0] ?? [];
  const style = readStyle(name, field, known);
  return {
    ...style,
    ...(mediaType && isJsonType(mediaType) && { style: 'json' }),
    location,
    schema: content ? inside(content, 'schema') : field('schema'),
    isRequired: location === 'path' || field('required').value === true,
    description: field('description').value as string | undefined,
  };
}

function readStyle(name: string, field: (key: string) => Place, known: string[]): Style {
  const style = (field('style').value ?? known[0]) as string;
  if (!known.includes(style))
    throw new DocumentFault(field('style'), `must be one of ${known.join(', ')}, not ${quoted(style)}`);
  return { name, style, explode: (field('explode').value ?? style === 'form') === true };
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

function readBody(source: Source, place: Place): Body | undefined {
  if (place.value === undefined) return undefined;
  const field = source.object(place);
  const content = source.entries(field('content')).filter(([mediaType]) => mediaType.length <= 200);
  for (const [preferred, pattern] of bodyKinds) {
    const [listed, media] = content.find(([mediaType]) => pattern.test(mediaType)) ?? [];
    if (!listed || !media) continue;
    if (!/^[!-~][ -~]*$/.test(listed)) throw new DocumentFault(media, 'must be named by a media type');
    const schema = inside(media, 'schema');
    const isAny = listed.includes('*');
    const kind = isAny && preferred === 'json' && new Merged(source, [schema]).isFile ? 'file' : preferred;
    const encodings = source
      .entries(inside(media, 'encoding'))
      .flatMap(([name, encoding]): [string, Style][] => {
        const hasStyle =
          isObject(encoding.value) && ('style' in encoding.value || 'explode' in encoding.value);
        return hasStyle
          ? [[name, readStyle(name, source.object(encoding), styles.get('query') as string[])]]
          : [];
      });
    const mediaType =
      isAny && kind !== 'file' ? (kind === 'json' ? 'application/json' : 'text/plain') : listed;
    return {
      mediaType,
      kind,
      schema,
      styles: new Map(encodings),
      isRequired: field('required').value === true,
    };
  }
  return undefined;
}

/** The media types of an operation's successes, and the schema of their JSON. */
export function readResponses(source: Source, { place }: Listed) {
  const responses = source.entries(inside(place, 'responses'));
  const successes = responses.filter(([status]) => /^2/.test(status));
  const media = (successes.length ? successes : responses.filter(([status]) => status === 'default'))
    .filter(([, { value }]) => value !== undefined)
    .flatMap(([, response]) => source.entries(source.object(response)('content')))
    .filter(([mediaType]) => mediaType.length <= 200 && /^[!-~][ -~]*$/.test(mediaType));
  const mediaTypes = [...new Set(media.map(([mediaType]) => mediaType))];
  // Springdoc describes its JSON as */*. A `default` beside no success may as well describe an error.
  const [, json] = media.find(([mediaType]) => isJsonType(mediaType) || mediaType === '*/*') ?? [];
  const schema = successes.length && json ? inside(json, 'schema') : undefined;
  if (!schema?.value) return { mediaTypes };
  const writer = new SchemaWriter(source, 'result');
  const resultSchema = writer.add({ places: [schema], name: '' }, '#');
  writer.finish();
  return { mediaTypes, resultSchema };
}
