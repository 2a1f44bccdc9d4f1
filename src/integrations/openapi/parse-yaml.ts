import { isAlias, isMap, isScalar, isSeq, LineCounter, type Node, parseDocument } from 'yaml';
import { isObject } from '../../sdk/base/json.js';
import { cut } from '../shared/imported-tools.js';
import { invalidDocument, quoted } from './source.js';

const maxMergedKeys = 1_000_000;

/**
 * YAML as data, with a long integer as its digits. An alias shares its anchor's value. The library's own `toJS` and
 * its search for repeated keys take quadratic time, or worse for nested merges, so this does both in one pass.
 */
export function parseYaml(text: string, isJson: boolean): unknown {
  const lineCounter = new LineCounter();
  const { contents, errors } = parseDocument(text.replace(/\r\n?/g, '\n'), {
    schema: isJson ? 'json' : 'core',
    intAsBigInt: true,
    uniqueKeys: false,
    prettyErrors: false,
    lineCounter,
  });
  function refuse(offset: number | undefined, problem: string): never {
    const { line, col } = lineCounter.linePos(offset ?? 0);
    const format = isJson ? 'JSON' : 'YAML';
    throw invalidDocument(`is not valid ${format} at line ${line}, column ${col}: ${cut(problem, 200)}`);
  }
  const [error] = errors;
  if (error)
    refuse(error.pos[0], error.code === 'MULTIPLE_DOCS' ? 'a second document starts here' : error.message);

  const anchors = new Map<string, unknown>();
  let mergedKeys = 0;
  function read(node: unknown): unknown {
    if (isAlias(node)) {
      if (!anchors.has(node.source))
        refuse(node.range?.[0], `no anchor &${node.source} ends before this alias`);
      return anchors.get(node.source);
    }
    const value = isMap(node) ? readMap(node.items) : isSeq(node) ? node.items.map(read) : readScalar(node);
    const anchor = (node as Node | null)?.anchor;
    if (anchor) anchors.set(anchor, value);
    return value;
  }
  function readMap(pairs: { key: unknown; value: unknown }[]): object {
    const own = new Map<string, unknown>();
    const merged: [string, unknown][][] = [];
    for (const pair of pairs) {
      const offset = (pair.key as Node | null)?.range?.[0];
      const key = read(pair.key);
      const value = read(pair.value);
      if (typeof key === 'object' && key)
        refuse(offset, 'a key must be text. Put quotes around a value in braces');
      if (own.has(String(key))) refuse(offset, `the key ${quoted(key)} is repeated`);
      if (key !== '<<') own.set(String(key), value);
      for (const base of key === '<<' ? [value].flat() : []) {
        if (!isObject(base)) refuse(offset, 'only an object can be merged');
        const entries = Object.entries(base);
        mergedKeys += entries.length + 1;
        if (mergedKeys > maxMergedKeys) refuse(offset, `its merges copy over ${maxMergedKeys} keys`);
        merged.push(entries);
      }
    }
    return Object.fromEntries([...merged.reverse().flat(), ...own]);
  }
  return read(contents);
}

function readScalar(node: unknown): unknown {
  const value = isScalar(node) ? node.value : null;
  if (typeof value !== 'bigint') return value;
  return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
}
