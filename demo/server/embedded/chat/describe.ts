// Short forms of schemas and results. A small model reads them better than JSON, and on a CPU every token counts.
import { type ChatTool, isPlanTool, type Schema } from './request.js';

function typeOf(schema: Schema): string {
  const fixed = schema.const === undefined ? schema.enum : [schema.const];
  if (fixed) return fixed.map((value) => JSON.stringify(value)).join('|');
  const variants = schema.anyOf ?? schema.oneOf;
  if (variants) return variants.map(typeOf).join('|');
  if (schema.properties) return `{${fieldsOf(schema)}}`;
  if (schema.items) return `[${typeOf(schema.items)}]`;
  return schema.format ?? [schema.type ?? 'any'].flat().join('|');
}

function fieldsOf({ properties = {}, required = [] }: Schema): string {
  const field = ([name, schema]: [string, Schema]) =>
    `${name}${required.includes(name) ? '' : '?'}: ${typeOf(schema)}${schema.description ? ` (${schema.description})` : ''}`;
  return Object.entries(properties).map(field).join(', ');
}

/** A tool as a signature and its description. The examples and the grammar teach the plan tools' arguments. */
export function describeTool(tool: ChatTool): string {
  const fields = isPlanTool(tool)
    ? Object.keys(tool.parameters?.properties ?? {}).join(', ')
    : fieldsOf(tool.parameters ?? {});
  return `- ${tool.name}(${fields}): ${tool.description?.replaceAll('\n', ' ') ?? ''}`;
}

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function inline(value: unknown): string {
  if (Array.isArray(value)) return value.length ? value.map(nested).join(', ') : 'none';
  if (!isRecord(value)) return String(value).replaceAll('\n', ' ');
  const { name, ...rest } = value;
  const fields = Object.entries(rest).filter(([, inner]) => inner !== name && inner !== null);
  return (name === undefined ? '' : `${inline(name)}: `) + fields.map(field).join(', ');
}

/** A small model overlooks a minus sign, so a change is put in words. */
function field([key, value]: [string, unknown]): string {
  if (typeof value !== 'number' || !key.endsWith('Percent')) return `${key} ${nested(value)}`;
  if (key === 'changePercent') return `${value < 0 ? 'fell' : 'rose'} ${Math.abs(value)}%`;
  return `${key.slice(0, -'Percent'.length).replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`)} ${value}%`;
}

const nested = (value: unknown) =>
  typeof value === 'object' && value !== null ? `(${inline(value)})` : inline(value);

/** Data as lines: one for each field, and a numbered one for each record of a list. */
export function describeData(value: unknown): string {
  if (Array.isArray(value) && value.some(isRecord)) {
    return value.map((item, index) => `${index + 1}. ${inline(item)}`).join('\n');
  }
  if (!isRecord(value)) return inline(value);
  const line = ([key, inner]: [string, unknown]) =>
    Array.isArray(inner) && inner.some(isRecord)
      ? `${key}:\n${describeData(inner)}`
      : `${key}: ${inline(inner)}`;
  return Object.entries(value).map(line).join('\n');
}
