import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { readCommands } from './api-report/commands.mjs';
import { readDeclarations } from './api-report/declarations.mjs';
import { readElements } from './api-report/elements.mjs';
import { inScratch } from './scratch.mjs';

const introduction = `# The public surface

\`npm run api-report\` writes this file from the build, and \`npm run check\` fails when it is out of date.
After a release, a line that is removed or changed here may break a program.`;

const aboutDeclarations = `Every export, and every type that one reaches. Only the names under [Entries](#entries) can be imported.
Where two declarations share a name, one has a number after it here.`;

const fence = (language, text) => `\`\`\`${language}\n${text}\n\`\`\``;

const showLists = (lists) =>
  fence(
    'text',
    Object.entries(lists)
      .filter(([, lines]) => lines?.length)
      .map(([title, lines]) => [title, ...lines.toSorted()].join('\n  '))
      .join('\n\n'),
  );

function compose() {
  const { exports, code } = readDeclarations();
  const blocks = [
    introduction,
    '## Entries',
    showLists(Object.fromEntries(exports.map(({ specifier, names }) => [specifier, names]))),
    ...readElements().flatMap(({ tag, lists }) => [`## \`<${tag}>\``, showLists(lists)]),
    ...readCommands().flatMap(({ name, lists }) => [`## The command \`${name}\``, showLists(lists)]),
    '## Declarations',
    aboutDeclarations,
    fence('ts', code),
  ];
  return `${blocks.join('\n\n')}\n`;
}

const difference = (committed, built) =>
  inScratch({ committed, built }, (cwd) =>
    spawnSync('git', ['diff', '--no-index', 'committed', 'built'], { cwd, encoding: 'utf8' }),
  ).stdout ?? '';

const { values, positionals } = parseArgs({
  options: { write: { type: 'boolean' } },
  allowPositionals: true,
});
const [file = 'api-report.md'] = positionals;
const built = compose();
if (values.write) writeFileSync(file, built);

const committed = readFileSync(file, 'utf8').replaceAll('\r\n', '\n');
if (committed === built) {
  console.log(`${file} matches the build.`);
} else {
  console.error(difference(committed, built));
  console.error(`The public surface differs from ${file}. If you meant that, run: npm run api-report`);
  process.exitCode = 1;
}
