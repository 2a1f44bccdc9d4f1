// Writes the manual's reference tables from the source. With --check, it only fails if one is stale.
//
// A table follows a marker, on a line of its own, that says where its rows come from:
//   <!-- generated: Limits sdk/Tool -->      the members of interfaces in src/, with a top folder if need be
//   <!-- generated: agent-chat slots -->     one list of an element, from the built manifest
//   <!-- generated: agent-chat-proxy -->     the flags of a command, from its built --help
// A row has the first paragraph of its description. Add `brief` for the first sentence and the default alone,
// and end with `only` or `except` and some names to choose the rows.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { ts } from '@custom-elements-manifest/analyzer';
import { manualPages } from './read-samples.mjs';

const read = (path) => readFileSync(path, 'utf8').replaceAll('\r\n', '\n');
const { bin } = JSON.parse(read('package.json'));
const elements = JSON.parse(read('dist/custom-elements.json')).modules.flatMap(
  ({ declarations }) => declarations,
);
const sources = readdirSync('src', { recursive: true })
  .filter((file) => file.endsWith('.ts'))
  .map((file) => ({ file, text: read(`src/${file}`) }));

function interfaceRows(path) {
  const [name, folder = ''] = path.split('/').reverse();
  const declaration = new RegExp(`^(export )?interface ${name}\\b`, 'm');
  const found = sources.filter(({ file, text }) => file.startsWith(folder) && declaration.test(text));
  if (found.length !== 1)
    throw new Error(`${found.length} files in src/${folder} declare interface ${name}.`);
  const { statements } = ts.createSourceFile('source.ts', found[0].text, ts.ScriptTarget.ES2022, true);
  const { members } = statements.find((node) => ts.isInterfaceDeclaration(node) && node.name.text === name);
  return members
    .filter(
      (member) => member.name && !ts.getJSDocTags(member).some(({ tagName }) => tagName.text === 'internal'),
    )
    .map((member) => ({
      name: member.name.text,
      parameters: member.parameters?.map((each) => ({
        name: each.name.getText(),
        optional: each.questionToken,
      })),
      description: ts.getTextOfJSDocComment(member.jsDoc?.at(-1).comment),
    }));
}

function elementRows(element, list) {
  return {
    attributes: element.attributes,
    properties: element.members.filter(({ kind, attribute }) => kind === 'field' && !attribute),
    methods: element.members
      .filter(({ kind }) => kind === 'method')
      .map((each) => ({ parameters: [], ...each })),
    events: element.events,
    slots: element.slots,
    parts: element.cssParts,
    variables: element.cssProperties,
  }[list];
}

function commandRows(file) {
  const help = execFileSync(process.execPath, [file, '--help'], { encoding: 'utf8' });
  // A flag or "(secret)", perhaps a variable, and the description on the same line or the next.
  const entry = /^ {2}(?:(--[\w-]+)(?: <\S+>)?|\(secret\))(?: +([A-Z][A-Z_]+)$)?\s+(.+)/gm;
  return [...help.matchAll(entry)].map(([, flag, variable, description]) => ({
    name: [flag, variable].filter(Boolean).join('`, `'),
    description,
  }));
}

function rowsOf(names) {
  const element = elements.find(({ tagName }) => tagName === names[0]);
  if (element) return names.slice(1).flatMap((list) => elementRows(element, list));
  return names.flatMap((name) => (bin[name] ? commandRows(bin[name]) : interfaceRows(name)));
}

function showRow({ name, parameters, description, default: initial }, isBrief) {
  if (!description) throw new Error(`${name} has no JSDoc, so its row would be empty.`);
  const call = parameters
    ? `(${parameters.map((each) => each.name + (each.optional ? '?' : '')).join(', ')})`
    : '';
  const sentences = description
    .split(/\n\s*\n/)[0]
    .replace(/\s+/g, ' ')
    .split(/(?<=\.) /)
    .filter((sentence, index) => !isBrief || index === 0 || sentence.startsWith('Default'));
  // An attribute's default is in the manifest, as the quoted text that the source gives it.
  const [, text] = /^'(.+)'$/.exec(initial) ?? [];
  if (text && !description.includes('Default')) sentences.push(`Default: \`${text}\`.`);
  return `| \`${name}${call}\` | ${sentences.join(' ').replaceAll('|', '\\|')} |\n`;
}

function table(marker) {
  const [source, filter, names = ''] = marker.split(/ (only|except) /);
  const wanted = source.split(' ');
  const rows = rowsOf(wanted.filter((word) => word !== 'brief')).filter(
    ({ name }) => names.split(' ').includes(name) === (filter === 'only'),
  );
  return `| Name | Meaning |\n| - | - |\n${rows.map((row) => showRow(row, wanted.includes('brief'))).join('')}`;
}

/** Biome lines up the columns, so the page is compared and written as `npm run lint` wants it. */
const format = (page, input) =>
  execFileSync(
    process.execPath,
    ['node_modules/@biomejs/biome/bin/biome', 'format', `--stdin-file-path=${page}`],
    {
      input,
      encoding: 'utf8',
    },
  );

const { values, positionals } = parseArgs({
  options: { check: { type: 'boolean' } },
  allowPositionals: true,
});
const marked = /^(<!-- generated: (.+) -->)\n+(?:\|.*\n)*/gm;

for (const page of positionals.length ? positionals : manualPages) {
  const text = read(page);
  if (!text.match(marked)) continue;
  const fresh = format(
    page,
    text.replace(marked, (_old, line, marker) => `${line}\n\n${table(marker)}\n`),
  );
  if (fresh === text) continue;
  if (values.check) {
    console.error(`A table in ${page} differs from the source. Run: npm run docs`);
    process.exitCode = 1;
  } else {
    writeFileSync(page, fresh);
    console.log(`Wrote ${page}`);
  }
}
