import { isObject, type Json, type JsonObject } from '../../sdk/base/json.js';
import { Merged } from './merge-schema.js';
import type { Body } from './read-operation.js';
import { type Place, Source } from './source.js';
import { asText, Fields, refuse } from './write-values.js';

/** A request's body. A multipart one has no `type`, as `fetch` adds it with the boundary. */
export function writeBody(document: Source, body: Body, value: Json): { content: BodyInit; type?: string } {
  const { kind, mediaType, schema, styles, argument = 'body' } = body;
  // Each request has its own allowance of work.
  const source = new Source(document.root.value);
  const choices = choicesIn(source, [schema]);
  // Rails and Laravel read this field as the request's method.
  if (isObject(value) && '_method' in value && !choices.some(({ fields }) => fields.has('_method')))
    refuse(argument, 'cannot set "_method"');
  if (kind === 'json') return { content: writeJson(source, choices, value), type: mediaType };
  if (kind === 'text') return { content: asText(value), type: mediaType };
  if (kind === 'file') {
    const content = readFile(argument, value);
    return { content, type: mediaType.includes('*') ? content.type : mediaType };
  }
  if (!isObject(value)) refuse(argument, 'must be an object');
  if (kind === 'multipart') return { content: writeMultipart(source, choices, value, styles) };
  const form = new Fields(Object.keys(value));
  for (const [name, field] of Object.entries(value))
    form.add(styles.get(name) ?? { name, style: isObject(field) ? 'json' : 'form', explode: true }, field);
  return { content: String(form), type: mediaType };
}

/** A schema and all its branches. */
function choicesIn(source: Source, places: Place[]): Merged[] {
  const all = [new Merged(source, places)];
  const seen = new Set<unknown>();
  for (const { unions } of all) {
    for (const branch of unions.flat()) {
      if (!seen.has(branch.value)) all.push(new Merged(source, [branch]));
      seen.add(branch.value);
    }
  }
  return all;
}

const known = new WeakMap<Merged[], Map<string | undefined, Merged[]>>();

/** The choices for one field or, with no key, for any item. The items of a list share the work. */
function choicesAt(source: Source, choices: Merged[], key?: string): Merged[] {
  const parts = known.get(choices) ?? new Map<string | undefined, Merged[]>();
  const placesOf = (merged: Merged): Place[] =>
    key === undefined ? merged.all('items') : (merged.fields.get(key) ?? merged.all('additionalProperties'));
  const found =
    parts.get(key) ??
    choices.map(placesOf).flatMap((places) => (places.length ? choicesIn(source, places) : []));
  known.set(choices, parts.set(key, found));
  return found;
}

/** Digits that stand for an integer are written as that number, which `JSON.stringify` cannot do. */
function writeJson(source: Source, choices: Merged[], value: Json): string {
  if (!choices.length) return JSON.stringify(value);
  if (Array.isArray(value))
    return `[${value.map((item) => writeJson(source, choicesAt(source, choices), item))}]`;
  if (isObject(value)) {
    const write = ([key, field]: [string, Json]): string =>
      `${JSON.stringify(key)}:${writeJson(source, choicesAt(source, choices, key), field)}`;
    return `{${Object.entries(value).map(write)}}`;
  }
  const takes = (type: string): boolean => choices.some(({ types }) => types.includes(type));
  const isInteger =
    typeof value === 'string' && /^-?\d+$/.test(value) && takes('integer') && !takes('string');
  return isInteger ? String(BigInt(value)) : JSON.stringify(value);
}

function writeMultipart(
  source: Source,
  choices: Merged[],
  fields: JsonObject,
  styles: Body['styles'],
): FormData {
  const form = new FormData();
  for (const [name, field] of Object.entries(fields)) {
    const ofField = choicesAt(source, choices, name);
    if (styles.get(name)?.style === 'json') {
      // Only a file's part can have a type.
      form.append(name, new Blob([writeJson(source, ofField, field)], { type: 'application/json' }));
      continue;
    }
    const ofItem = Array.isArray(field) ? choicesAt(source, ofField) : ofField;
    const takesText = ofItem.some(({ isFile, types }) => !isFile && types.includes('string'));
    for (const item of Array.isArray(field) ? field : [field]) {
      if (item === null) continue;
      if (ofItem.some(({ isFile }) => isFile) && (!takesText || /^data:/.test(asText(item)))) {
        const file = readFile(name, item);
        form.append(name, file, `${name}.${extensionOf(file.type)}`);
      } else form.append(name, typeof item === 'object' ? writeJson(source, ofItem, item) : String(item));
    }
  }
  return form;
}

/** A data: URL has no name, and servers often go by a file's extension. */
const extensionOf = (type: string): string =>
  type.startsWith('text/plain') ? 'txt' : (/\/([a-z\d]{2,4})(\+|;|$)/.exec(type)?.[1] ?? 'bin');

/** A page's CSP may forbid fetching a data: URL, so it is decoded here. */
function readFile(name: string, value: Json): Blob {
  const [head, type = ''] = /^data:([^,]{0,200}),/.exec(asText(value)) ?? [];
  try {
    const data = asText(value).slice((head as string).length);
    const isBase64 = type.endsWith(';base64');
    const content = isBase64
      ? Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0))
      : decodeURIComponent(data);
    return new Blob([content], { type: type.replace(/;base64$/, '') || 'application/octet-stream' });
  } catch {
    refuse(name, 'must be a file, as a data: URL');
  }
}
