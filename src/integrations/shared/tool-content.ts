import type { ToolContext } from '../../sdk/index.js';
import { parseExactJson } from '../../sdk/json.js';
import { isRecord } from './is-record.js';

/** A result in MCP's shape, which many WebMCP tools give too. */
export interface ContentResult {
  content?: unknown;
  structuredContent?: unknown;
  isError?: unknown;
}

const partsOf = ({ content }: ContentResult): Record<string, unknown>[] =>
  Array.isArray(content) ? content.filter(isRecord) : [];

export function errorTextOf(result: ContentResult): string {
  const texts = partsOf(result).flatMap(({ text }) => (typeof text === 'string' ? text : []));
  return (texts.join('\n') || JSON.stringify(result.structuredContent) || 'It gave no reason.').slice(
    0,
    1500,
  );
}

/** The plainest value that holds the result, so that a plan can refer into it. Web links become sources. */
export function readContent(result: ContentResult, { cite }: Pick<ToolContext, 'cite'>): unknown {
  const parts = partsOf(result).map(readPart);
  for (const { uri, title, name } of parts) {
    if (typeof uri === 'string' && /^https?:\/\//i.test(uri))
      cite({ title: String(title ?? name ?? uri), url: uri });
  }
  if (result.structuredContent !== undefined) return result.structuredContent;
  if (!parts.length) return null;
  return parts.every(({ type }) => type === 'text')
    ? jsonOrText(parts.map(({ text }) => text).join('\n'))
    : parts;
}

/** Binary content is described and not kept: no model could read it as text, and it would fill the journal. */
function readPart(part: Record<string, unknown>): Record<string, unknown> {
  const { uri, name, title, description, mimeType, text, data, blob } = isRecord(part.resource)
    ? part.resource
    : part;
  const binary = data ?? blob;
  return {
    type: part.type,
    uri: typeof uri === 'string' && /^data:/i.test(uri) ? 'data:…' : uri,
    name,
    title,
    description,
    mimeType,
    text,
    ...(typeof binary === 'string' && {
      omittedBytes: Math.floor((binary.replace(/==?$/, '').length * 3) / 4),
    }),
  };
}

/** Text that holds a JSON object or list is parsed. */
export function jsonOrText(text: string): unknown {
  return (/^\s*[[{]/.test(text) && parseExactJson(text)) || text;
}
