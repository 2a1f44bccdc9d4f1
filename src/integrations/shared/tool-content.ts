import { isObject, isSameJson, type Json, parseExactJson } from '../../sdk/base/json.js';
import type { ToolContext } from '../../sdk/index.js';
import { dataUrl } from './read-reply.js';

/** A result in MCP's shape, which many WebMCP tools give too. */
export interface ContentResult {
  content?: unknown;
  structuredContent?: unknown;
  isError?: unknown;
}

/** Of one result. More would fill the journal. */
const maxBinaryCharacters = 1_400_000;

const partsOf = ({ content }: ContentResult): Record<string, unknown>[] =>
  Array.isArray(content) ? content.filter(isObject) : [];

export function errorTextOf(result: ContentResult): string {
  const texts = partsOf(result).flatMap(({ text }) => (typeof text === 'string' ? text : []));
  const reason = texts.join('\n') || JSON.stringify(result.structuredContent) || 'It gave no reason.';
  return reason.slice(0, 1500);
}

/** The plainest value that holds the result, so that a plan can refer into it. Web links become sources. */
export function readContent(result: ContentResult, { cite }: ToolContext, outputSchema?: unknown): unknown {
  const room = { characters: maxBinaryCharacters };
  const parts = partsOf(result).map((part) => readPart(part, room));
  for (const { uri, title, name } of parts) {
    if (typeof uri === 'string' && /^https?:\/\//i.test(uri))
      cite({ title: String(title ?? name ?? uri), url: uri });
  }
  const { structuredContent: structured } = result;
  const content = plainValue(parts);
  if (structured === undefined || (structured === null && !outputSchema)) return content;
  // With no schema to say that it is the whole result, it may be only a note on the content.
  const addsContent =
    !outputSchema &&
    content !== null &&
    isObject(structured) &&
    ![structured, structured.result ?? null].some((each) => isSameJson(each as Json, content as Json));
  return addsContent ? { content, ...structured } : structured;
}

/** Python's SDK sends a list as one part for each item, and a date or a decimal as a JSON string. */
function plainValue(parts: Record<string, unknown>[]): unknown {
  if (!parts.every(({ type }) => type === 'text')) return parts;
  const values = parts.map(({ text }) => jsonOrText(String(text ?? '')));
  return values.length > 1 ? values : (values[0] ?? null);
}

/** While there is `room`, binary content becomes a `data:` URL. Scripts can pass it on, and the model sees a note. */
function readPart(part: Record<string, unknown>, room: { characters: number }): Record<string, unknown> {
  const fields = isObject(part.resource) ? part.resource : part;
  const { name, title, description, mimeType, text } = fields;
  const uri = typeof fields.uri === 'string' && /^data:/i.test(fields.uri) ? 'data:…' : fields.uri;
  const plain = { type: part.type, uri, name, title, description, mimeType, text };
  const base64 = fields.data ?? fields.blob;
  if (typeof base64 !== 'string') return plain;
  if (base64.length > room.characters)
    return { ...plain, omittedBytes: Math.floor((base64.replace(/==?$/, '').length * 3) / 4) };
  room.characters -= base64.length;
  return { ...plain, url: dataUrl(base64, mimeType) };
}

/** Text that is JSON is parsed, unless it is a bare number, which may as well be an id or a postcode. */
export function jsonOrText(text: string): unknown {
  const value = /^\s*([[{"]|true|false|null)/.test(text) ? parseExactJson(text) : undefined;
  return value === undefined ? text : value;
}
