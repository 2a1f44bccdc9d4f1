// A task as a graph of calls, from which either side's replies can be written. A step is
// `{ id, tool, args, title?, forEach?, after? }`, and `{{s1.orders[0]}}` in a text stands for part of an earlier result.

export const reference = /\{\{([^}]+)\}\}/g;
export const wholeReference = /^\{\{([^}]+)\}\}$/;
export const keysOf = (path) => path.match(/[^.[\]]+/g);

/** The ids of the steps whose results this one uses. */
export const sourcesOf = ({ args, forEach }) => [
  ...new Set([...JSON.stringify([args, forEach]).matchAll(reference)].map(([, path]) => keysOf(path)[0])),
];

/** The steps by depth. All of one level can be called in one reply. */
export function levelsOf(steps) {
  const depthOf = (step) => {
    const named = [...(step.after ?? []), ...sourcesOf(step)];
    return 1 + Math.max(0, ...steps.filter(({ id }) => named.includes(id)).map(depthOf));
  };
  const depths = steps.map(depthOf);
  return Array.from({ length: Math.max(...depths) }, (_, level) =>
    steps.filter((_, index) => depths[index] === level + 1),
  );
}

/** The graph as a plan's script, with a line for each step. It returns every result that no later step uses. */
export function scriptOf(steps) {
  const lines = steps.flatMap(({ id, title, tool, args, forEach }) => {
    const call = `${isName(tool) ? tool : `tools['${tool}']`}(${codeOf(args)})`;
    const value = forEach ? `Promise.all(${codeOf(forEach)}.map((item) => ${call}))` : call;
    return [...(title ? [`// ${title}`] : []), `const ${id} = await ${value};`];
  });
  const used = steps.flatMap(sourcesOf);
  const results = steps.map(({ id }) => id).filter((id) => !used.includes(id));
  return [...lines, `return ${results.length === 1 ? results : `{ ${results.join(', ')} }`};`].join('\n');
}

const isName = (text) => /^[A-Za-z_]\w*$/.test(text);
const escaped = (text) => JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"');
/** Single quotes need no escape inside the call's JSON. */
const quoted = (text) => `'${escaped(text).replaceAll("'", "\\'")}'`;

function codeOf(value) {
  if (Array.isArray(value)) return `[${value.map(codeOf).join(', ')}]`;
  if (value && typeof value === 'object') {
    const fields = Object.entries(value).map(
      ([key, part]) => `${isName(key) ? key : quoted(key)}: ${codeOf(part)}`,
    );
    return fields.length ? `{ ${fields.join(', ')} }` : '{}';
  }
  if (typeof value !== 'string') return String(value);
  const [, path] = wholeReference.exec(value) ?? [];
  if (path) return accessOf(path);
  const parts = value.split(reference);
  if (parts.length === 1) return quoted(value);
  const inTemplate = (part, index) =>
    index % 2 ? `\${${accessOf(part)}}` : escaped(part).replaceAll('`', '\\`');
  return `\`${parts.map(inTemplate).join('')}\``;
}

function accessOf(path) {
  return keysOf(path).reduce((code, key) => {
    if (/^-\d+$/.test(key)) return `${code}.at(${key})`;
    if (/^\d+$/.test(key)) return `${code}[${key}]`;
    return isName(key) ? `${code}.${key}` : `${code}[${quoted(key)}]`;
  });
}
