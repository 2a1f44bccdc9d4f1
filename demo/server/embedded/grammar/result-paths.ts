import type { ChatTool } from '../chat/request.js';

/** Where a reference may point, such as `.rows` (a list) and `.rows[0].id` (a value). */
export interface ResultPaths {
  lists: string[];
  values: string[];
}

/** Reads the shapes that the SDK writes into descriptions: `Returns {rows:[{id:string}]}`. */
export function resultPaths(tools: ChatTool[]): ResultPaths {
  const lists = new Set<string>();
  const values = new Set<string>();
  for (const { description = '' } of tools) {
    const shape = description.match(/^Returns ([[{].*)$/m)?.[1]?.replace(/ \([^)]*\)|"[^"]*"/g, '') ?? '';
    const outer: string[] = [];
    let path = '';
    for (const [token, field] of shape.matchAll(/(\w+)\??:|[[\]{}]|\w+/g)) {
      if (field) path = `${outer.at(-1)}.${field}`;
      else if (token === '{') outer.push(path);
      else if (token === '}') outer.pop();
      else if (token === '[') {
        lists.add(path);
        path += '[0]';
      } else if (token !== ']') values.add(path);
    }
  }
  return { lists: [...lists], values: [...values] };
}
