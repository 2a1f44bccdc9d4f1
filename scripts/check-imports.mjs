import { readdirSync, readFileSync } from 'node:fs';
import { posix, sep } from 'node:path';
import { allowedImports, pureParts } from './import-rules.mjs';

const root = process.argv[2] ?? 'src';
const impure =
  /\b(Date\.now|new Date|Math\.random|performance\.|set(Timeout|Interval)|fetch\(|globalThis|randomId)/;

/** A file's code without its comments, and what it imports. `kind` is `type`, `lazy` for `import()`, or `value`. */
function read(file) {
  const code = readFileSync(`${root}/${file}`, 'utf8').replace(/^\s*(\/\/|\/?\*).*$/gm, '');
  const statements = /^(?:import|export) (type )?(?:[^;']*?\bfrom )?'([^']+)'|\bimport\(\s*'([^']+)'/gm;
  const imports = [...code.matchAll(statements)].map(([, isType, named, lazy]) => {
    const target = named ?? lazy;
    const path = target.startsWith('.') ? posix.join(posix.dirname(file), target) : target;
    return { path, file: path.replace(/\.js$/, '.ts'), kind: lazy ? 'lazy' : isType ? 'type' : 'value' };
  });
  return { code, imports };
}

const sources = new Map(
  readdirSync(root, { recursive: true })
    .map((file) => file.replaceAll(sep, '/'))
    .filter((file) => file.endsWith('.ts'))
    .map((file) => [file, read(file)]),
);
const importsOf = (file, ...kinds) =>
  (sources.get(file)?.imports ?? []).filter(({ kind }) => kinds.includes(kind)).map(({ file }) => file);

function wrongDirections() {
  return [...sources].flatMap(([file, { imports }]) => {
    const prefixes = Object.entries(allowedImports).find(([part]) => file.startsWith(part))?.[1] ?? [];
    return imports
      .filter(({ path }) => !prefixes.some((prefix) => path.startsWith(prefix)))
      .map(({ path }) => `${file} may not import ${path}`);
  });
}

/** Imports of types count. `import()` does not, since it is how the kernel reaches a feature's effects. */
function circles() {
  const done = new Set();
  const visit = (file, trail) => {
    if (trail.includes(file))
      return `Import circle: ${[...trail.slice(trail.indexOf(file)), file].join(' > ')}`;
    if (done.has(file)) return [];
    done.add(file);
    return importsOf(file, 'value', 'type').flatMap((next) => visit(next, [...trail, file]));
  };
  return [...sources.keys()].flatMap((file) => visit(file, []));
}

/** A feature's file must be pure if a pure file imports it, however indirectly. */
function effectsInPureCode() {
  const pure = new Set([...sources.keys()].filter((file) => pureParts.some((part) => file.startsWith(part))));
  for (const file of pure)
    for (const next of importsOf(file, 'value')) if (/^sdk\/(features|kernel)\//.test(next)) pure.add(next);
  return [...pure].flatMap((file) => {
    const effect = impure.exec(sources.get(file)?.code ?? '')?.[0];
    return effect ? `${file} must be pure, but uses ${effect}` : [];
  });
}

const faults = [...wrongDirections(), ...circles(), ...effectsInPureCode()];
for (const fault of faults) console.error(fault);
console.log(`Checked the imports of ${sources.size} files: ${faults.length} faults.`);
process.exitCode = faults.length ? 1 : 0;
