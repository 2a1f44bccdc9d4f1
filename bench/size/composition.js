import { eachMapping, TraceMap } from '@jridgewell/trace-mapping';
import { gzipped } from './fetched.js';

/** A package's name, or else one of our folders. */
export function folderOf(source) {
  const name = /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(source)?.[1];
  if (name) return /^(@lit\/|lit)/.test(name) ? 'lit' : name;
  return /(?:sdk|widget)(?:\/[^/]+(?=\/))?/.exec(source.replace(/.*\/dist\//, ''))?.[0] ?? 'other';
}

/**
 * What the chunks are made of, in kB gzipped, the largest part first. Parts compress better together, so
 * each is gzipped apart and the chunk's real size is shared out in that proportion.
 */
export function compositionOf(chunks, partOf = folderOf) {
  const sizes = new Map();
  for (const chunk of chunks) {
    const apart = [...codeByPart(chunk, partOf)].map(([part, code]) => [part, gzipped(code)]);
    const scale = gzipped(chunk.code) / apart.reduce((sum, [, bytes]) => sum + bytes, 0);
    for (const [part, bytes] of apart) sizes.set(part, (sizes.get(part) ?? 0) + (bytes * scale) / 1000);
  }
  return new Map([...sizes].sort(([, one], [, other]) => other - one));
}

function codeByPart({ code, map }, partOf) {
  const lineStarts = [0, ...[...code.matchAll(/\n/g)].map(({ index }) => index + 1)];
  const parts = new Map();
  let [part, from] = ['other', 0];
  const takeUpTo = (to) => {
    if (to > from) parts.set(part, (parts.get(part) ?? '') + code.slice(from, to));
    from = to;
  };
  eachMapping(new TraceMap(map), ({ source, generatedLine, generatedColumn }) => {
    if (!source) return;
    takeUpTo(lineStarts[generatedLine - 1] + generatedColumn);
    part = partOf(source);
  });
  takeUpTo(code.length);
  return parts;
}
