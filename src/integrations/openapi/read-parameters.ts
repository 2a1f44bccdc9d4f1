import { type Listed, maxNameLength } from './list-operations.js';
import { isHeaderName } from './options.js';
import { DocumentFault, inside, type Place, quoted, type Source } from './source.js';

/** How a value is written in a path, a query, a header or a form. The style `json` stands for JSON `content`. */
export interface Style {
  name: string;
  style: string;
  explode: boolean;
}

export interface Parameter extends Style {
  location: string;
  schema: Place;
  isRequired: boolean;
  description?: string;
}

/** Names that are the owner's to fill in, in lower case. */
export interface Reserved {
  header: Set<string>;
  query: Set<string>;
}

export const queryStyles = ['form', 'spaceDelimited', 'pipeDelimited', 'deepObject'];
const styles = new Map([
  ['path', ['simple', 'label', 'matrix']],
  ['query', queryStyles],
  ['header', ['simple']],
  ['cookie', ['form']],
]);

const credentials = /^(.*authorization|(set-)?cookie2?|(x-)?(api-?key|idempotency-key))$/;
const changesTarget = /^(forwarded|x-forwarded-.*|x-(http-)?method(-override)?|x-(original|rewrite)-ur[il])$/;
const setByFetch =
  /^(accept(-charset|-encoding)?|content-(type|length)|host|origin|connection|expect|keep-alive|te|trailer|transfer-encoding|upgrade|via|(proxy|sec)-.*)$/;

export const isJsonType = (mediaType: string): boolean => /^[^;]*[/+]json\s*(;|$)/i.test(mediaType);
export const placeholder = /\{([^{}]*)\}/g;
export const maxArguments = 1000;

/**
 * A document may tell two operations of one path apart by a fragment, which is not sent, or by a query. Of that
 * query, `fixed` has the pairs with no placeholder: the others repeat a parameter.
 */
export function splitPath(path: string): { template: string; fixed: string } {
  const [template = '', query = ''] = (path.split('#')[0] as string).split(/\?(.*)/s);
  const pairs = query.split('&').filter((pair) => !pair.includes('{'));
  return { template, fixed: pairs.join('&') };
}

/** The parameters that a model may set. Those of the path come first, and so keep their own names as arguments. */
export function readParameters(source: Source, listed: Listed, reserved: Reserved): Parameter[] {
  const { place, pathItem, about } = listed;
  const { template, fixed } = splitPath(about.path);
  if (about.path.length > maxNameLength || /^(?!\/)|[\\\t\n\r]|\/(\.|%2e){1,2}(\/|$)/i.test(template))
    throw new DocumentFault(pathItem, 'must be a path that starts with "/" and has no "." or ".." in it');
  const places = [pathItem, place].flatMap((holder) => source.list(source.object(holder)('parameters')));
  if (places.length > maxArguments) throw new DocumentFault(place, `has over ${maxArguments} parameters`);
  // The operation's own replace those of its path.
  const byKey = new Map<string, Parameter>();
  for (const parameter of places.flatMap((each) => readParameter(source, each))) {
    const { location, name } = parameter;
    byKey.set(`${location} ${location === 'header' ? name.toLowerCase() : name}`, parameter);
  }
  const inPath = new Set([...template.matchAll(placeholder)].map(([, name]) => name as string));
  const undeclared = [...inPath].find((name) => !byKey.has(`path ${name}`));
  if (undeclared !== undefined)
    throw new DocumentFault(
      inside(place, 'parameters'),
      `must have the path parameter ${quoted(undeclared)}`,
    );

  const inFixed = new Set(new URLSearchParams(fixed).keys());
  const at = (where: string) => [...byKey.values()].filter(({ location }) => location === where);
  // Some servers read "_" in a header's name as "-".
  const isOwners = (name: string): boolean =>
    [name, name.replaceAll('_', '-')].some(
      (each) =>
        reserved.header.has(each) || [credentials, changesTarget, setByFetch].some((kind) => kind.test(each)),
    );
  return [
    ...at('path').filter(({ name }) => inPath.has(name)),
    ...at('query').filter(({ name }) => !reserved.query.has(name.toLowerCase()) && !inFixed.has(name)),
    ...at('header').filter(({ name }) => !isOwners(name.toLowerCase())),
  ];
}

function readParameter(source: Source, place: Place): Parameter | [] {
  const field = source.object(place);
  const name = field('name').value;
  const location = field('in').value as string;
  const known = styles.get(location);
  if (!known)
    throw new DocumentFault(field('in'), `must be path, query, header or cookie, not ${quoted(location)}`);
  // A blank row in Postman is exported like this.
  if (name === '') return [];
  if (typeof name !== 'string' || name.length > 200 || (location === 'header' && !isHeaderName(name)))
    throw new DocumentFault(field('name'), `must be the name of a ${location} parameter`);
  const [mediaType, content] = source.entries(field('content'))[0] ?? [];
  return {
    ...readStyle(name, field, known),
    ...(mediaType && isJsonType(mediaType.slice(0, 200)) && { style: 'json' }),
    location,
    schema: content ? inside(content, 'schema') : field('schema'),
    isRequired: location === 'path' || field('required').value === true,
    description: field('description').value as string | undefined,
  };
}

export function readStyle(name: string, field: (key: string) => Place, known: string[]): Style {
  const style = (field('style').value ?? known[0]) as string;
  if (!known.includes(style))
    throw new DocumentFault(field('style'), `must be one of ${known.join(', ')}, not ${quoted(style)}`);
  return { name, style, explode: (field('explode').value ?? style === 'form') === true };
}
