import { isObject } from '../../sdk/base/json.js';

// A server may ask, with `x-mcp-header`, for arguments to be repeated in headers. The library does that only
// outside browsers and only for the newer revision, but servers insist on them from everyone.

const token = /^[\w!#$%&'*+.^`|~-]+$/;
const holdsData = /^(const|enum|default|examples)$/;
const namesSchemas = /^(properties|patternProperties|\$defs|definitions|dependentSchemas)$/;

/** For each header's name, the path of its argument. Throws for an annotation that the protocol forbids. */
export function findHeaderPaths(inputSchema: unknown): Map<string, string[]> {
  const paths = new Map<string, string[]>();
  /** `path` is absent where the way from the root is not through `properties` alone. */
  const visit = (schema: unknown, path?: string[]): void => {
    if (Array.isArray(schema)) for (const each of schema) visit(each);
    if (!isObject(schema)) return;
    for (const [keyword, value] of Object.entries(schema)) {
      if (keyword === 'x-mcp-header') {
        const header = `mcp-param-${String(value).toLowerCase()}`;
        const isPrimitive = [schema.type]
          .flat()
          .every((type) => /^(string|integer|boolean|null)$/.test(String(type)));
        const isName = typeof value === 'string' && token.test(value);
        if (!isName || paths.has(header) || !path?.length || !isPrimitive)
          throw new Error(
            `its x-mcp-header ${JSON.stringify(value)} must be a unique header name, on a string, integer or boolean property`,
          );
        paths.set(header, path);
      } else if (namesSchemas.test(keyword)) {
        for (const [name, each] of Object.entries(Object(value)))
          visit(each, keyword === 'properties' && path ? [...path, name] : undefined);
      } else if (!holdsData.test(keyword)) visit(value);
    }
  };
  visit(inputSchema, []);
  return paths;
}

export function parameterHeaders(inputSchema: unknown, args: unknown): Record<string, string> {
  const entries = [...findHeaderPaths(inputSchema)].flatMap(([header, path]) => {
    const value = path.reduce((outer, key) => Object(outer)[key], args);
    return /^(string|number|boolean)$/.test(typeof value) ? [[header, encode(String(value))]] : [];
  });
  return Object.fromEntries(entries);
}

function encode(text: string): string {
  if (/^[!-~]([ -~]*[!-~])?$/.test(text) && !text.startsWith('=?base64?')) return text;
  const bytes = Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte));
  return `=?base64?${btoa(bytes.join(''))}?=`;
}
