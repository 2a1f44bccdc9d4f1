import { isObject, type Json } from '../../sdk/base/json.js';
import { ToolError } from '../../sdk/index.js';
import type { Style } from './read-parameters.js';

// OpenAPI's parameter styles. Each function refuses a value that a server could read as part of something else.

export function refuse(name: string, problem: string): never {
  throw new ToolError(`Nothing was sent: ${name} ${problem}.`);
}

/** A query has no way to say "none". Left out, an empty filter would match everything. */
export const refuseEmpty = (name: string): never =>
  refuse(
    name,
    'is empty, and the server would not see it. Give it a value, or leave it out if that is meant',
  );

export const asText = (value: Json): string =>
  value === null ? '' : typeof value === 'object' ? JSON.stringify(value) : String(value);

export function encode(text: string): string {
  if (/\p{Surrogate}/u.test(text)) refuse('an argument', 'holds half of a character');
  return encodeURIComponent(text).replace(
    /[!'()*]/g,
    (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`,
  );
}

/** The items of a list, or the keys and values of an object: one after the other, or exploded as `key=value`. */
function itemsOf(value: Json, explode: boolean, write: (text: string) => string): string[] {
  if (!isObject(value)) return (Array.isArray(value) ? value : [value]).map((item) => write(asText(item)));
  const pairs = Object.entries(value).map(([key, item]) => [write(key), write(asText(item))]);
  return explode ? pairs.map((pair) => pair.join('=')) : pairs.flat();
}

/** As a server or a proxy may read a path: decoded once more, and with a backslash as a slash. */
export const asDecoded = (text: string): string =>
  text.replace(/%(25)*2e/gi, '.').replace(/%(25)*(2f|5c)|\\/gi, '/');

/** A path parameter, encoded. */
export function inPath({ name, style, explode }: Style, value: Json): string {
  const write = (text: string): string => {
    const pieces = asDecoded(text).split('/');
    const isBlank = !pieces[0]?.trim() || !pieces.at(-1)?.trim();
    // Tomcat drops what follows a semicolon, and IIS the spaces at the end.
    if (isBlank || pieces.some((piece) => /^\.{1,2}(;|$)/.test(piece.trim())) || /\p{Cc}/u.test(text))
      refuse(
        name,
        'is part of a path, so it cannot be empty, "." or "..", start or end with "/", or hold a line break',
      );
    return encode(text);
  };
  const items = itemsOf(style === 'json' ? JSON.stringify(value) : value, explode, write);
  if (!items.length) refuse(name, 'is part of a path, so it cannot be empty');
  if (style === 'label') return `.${items.join(explode ? '.' : ',')}`;
  if (style !== 'matrix') return items.join(',');
  const start = explode && isObject(value) ? ';' : `;${encode(name)}=`;
  return start + items.join(explode ? start : ',');
}

export function inHeader({ name, style, explode }: Style, value: Json): string {
  const text = style === 'json' ? JSON.stringify(value) : itemsOf(value, explode, String).join(',');
  if (/[^ -~]/.test(text)) refuse(name, 'is a header, so it takes one line of ASCII');
  return text;
}

/** Frameworks ignore case, read `a[b]` as a part of `a`, and turn dots and spaces into underscores. */
const asServerReads = (name: string): string =>
  name
    .trim()
    .toLowerCase()
    .replace(/[. ]/g, '_')
    .replace(/\[\d*\]$/, '');
const rootOf = (name: string): string => /[^[\]]+/.exec(name)?.[0] ?? '';

/** These change the method or the caller, in common frameworks. */
const alwaysTaken = ['_method', 'access_token', '__proto__'];
const delimiters: Record<string, string> = { form: ',', spaceDelimited: ' ', pipeDelimited: '|' };

/** A query or a form, in which no value can supply a name that belongs to another. */
export class Fields {
  readonly #pairs: string[] = [];
  /** The parameter that each name belongs to. */
  readonly #owners = new Map<string, string>();

  constructor(declared: Iterable<string>) {
    for (const name of [...alwaysTaken, ...declared]) this.#owners.set(asServerReads(name), name);
  }

  add(parameter: Style, value: Json): void {
    const { name, style, explode } = parameter;
    const delimiter = delimiters[style] ?? ',';
    const before = this.#pairs.length;
    if (style === 'json') this.#push(name, JSON.stringify(value));
    else if (style === 'deepObject') this.#addNested(name, name, value);
    else if (typeof value !== 'object' || !value) this.#push(name, value);
    else if (!explode) {
      const items = itemsOf(value, false, (text) =>
        delimiter !== ',' && text.includes(delimiter)
          ? refuse(name, `cannot hold "${delimiter}", which separates its items`)
          : encode(text),
      );
      if (items.length)
        this.#pairs.push(`${encode(name)}=${items.join(delimiter === ',' ? ',' : encode(delimiter))}`);
    } else if (Array.isArray(value)) for (const item of value) this.#push(name, item);
    else {
      for (const [key, field] of Object.entries(value)) {
        for (const claimed of [key, rootOf(key), key.split('.')[0] as string]) this.#claim(name, claimed);
        for (const item of [field].flat()) if (item !== null) this.#push(key, item);
      }
    }
    if (this.#pairs.length === before) refuseEmpty(name);
  }

  toString(): string {
    return this.#pairs.join('&');
  }

  #push(name: string, value: Json): void {
    this.#pairs.push(`${encode(name)}=${encode(asText(value))}`);
  }

  #addNested(owner: string, name: string, value: Json): void {
    if (typeof value !== 'object' || !value) {
      if (name !== owner) this.#claim(owner, name);
      this.#push(name, value);
      return;
    }
    if (!Object.keys(value).length) refuseEmpty(name);
    for (const [key, item] of Object.entries(value)) {
      if (!key || /[[\]]|^__proto__$/.test(key)) refuse(owner, `cannot have the key ${JSON.stringify(key)}`);
      this.#addNested(owner, `${name}[${key}]`, item);
    }
  }

  #claim(owner: string, name: string): void {
    const read = asServerReads(name);
    if ((this.#owners.get(read) ?? owner) !== owner)
      refuse(owner, `cannot set ${JSON.stringify(name)}, which is another parameter`);
    this.#owners.set(read, owner);
  }
}
