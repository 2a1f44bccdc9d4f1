import { parseArgs } from 'node:util';
import { CommandError } from './command-error.js';
import { isList, nameOf, type Row, rows } from './table.js';
import { file } from './values.js';

const flags = new Map(rows.flatMap((row) => (row.flag ? [[row.flag, row] as const] : [])));

/** The value of each setting that a flag or a variable gives. An empty variable counts as unset. */
export function readGiven(args: string[], env: NodeJS.ProcessEnv): Map<Row, unknown> {
  const flagged = readFlags(args);
  const flaggedPaths = [...flagged.keys()].map(({ path }) => path);
  const given = new Map<Row, unknown>();
  for (const row of rows) {
    const text = flaggedPaths.includes(row.path) ? flagged.get(row) : readVariable(row, env);
    if (text === undefined) continue;
    const rival = [...given.keys()].find(({ path }) => path === row.path);
    if (rival) throw new CommandError(`Give ${nameOf(rival)} or ${nameOf(row)}, not both.`);
    given.set(row, row.read ? row.read(text, nameOf(row)) : text);
  }
  return given;
}

/** Node's own errors would quote a stray argument, which may be a key. */
function readFlags(args: string[]): Map<Row, string> {
  const options = Object.fromEntries([...flags.keys()].map((flag) => [flag, { type: 'string' as const }]));
  const found = new Map<Row, string>();
  for (const token of parseArgs({ args, options, strict: false, tokens: true }).tokens) {
    if (token.kind === 'option-terminator') continue;
    if (token.kind === 'positional')
      throw new CommandError(`Argument ${token.index + 1} belongs to no flag.`);
    const row = flags.get(token.name);
    if (!row) {
      const variable = `_${token.name.toUpperCase().replaceAll('-', '_')}`;
      const secret = rows.find((other) => !other.flag && other.variable.endsWith(variable));
      const advice = secret ? ` A secret has none: set ${secret.variable}.` : '';
      throw new CommandError(`There is no flag ${token.rawName}.${advice}`);
    }
    if (!token.value || (!token.inlineValue && token.value.startsWith('--'))) {
      throw new CommandError(`${token.rawName} needs a value: <${row.value}>.`);
    }
    found.set(row, isList(row) && found.has(row) ? `${found.get(row)},${token.value}` : token.value);
  }
  return found;
}

function readVariable({ flag, variable }: Row, env: NodeJS.ProcessEnv): string | undefined {
  const path = flag ? undefined : env[`${variable}_FILE`];
  if (!path) return env[variable] || undefined;
  if (env[variable]) throw new CommandError(`Give ${variable} or ${variable}_FILE, not both.`);
  const text = file(path, `${variable}_FILE`);
  if (!text) throw new CommandError(`${variable}_FILE names an empty file.`);
  return text;
}
