import { spawnSync } from 'node:child_process';
import { accessSync, constants, existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

function isProgram(path) {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The program that `variable` names, else the first of `commands` on the PATH, else of `places`. */
export function findProgram(variable, commands, places) {
  const named = process.env[variable];
  if (named && isProgram(named)) return named;
  if (named) throw new Error(`${variable} is "${named}", which is not a program. Correct it or unset it.`);
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return [...commands.flatMap((command) => folders.map((folder) => join(folder, command))), ...places].find(
    isProgram,
  );
}

export function run(command, ...args) {
  console.log(`Running: ${command} ${args.join(' ')}`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  return spawnSync(command, args, { stdio: 'inherit', env }).status === 0;
}

/** Works only as root on Debian. Ubuntu has apt-get too, but its browser packages only install snaps. */
export function installFromDebian(...packages) {
  const isDebian =
    existsSync('/etc/os-release') && /^ID="?debian"?$/m.test(readFileSync('/etc/os-release', 'utf8'));
  if (!isDebian || process.getuid?.() !== 0) return false;
  run('apt-get', 'update');
  return run('apt-get', 'install', '-y', '--no-install-recommends', ...packages);
}

/** Where `script` is the one that Node was started on: finds the program or installs it, and says so. */
export function ensureProgram(script, { name, find, install }) {
  if (!process.argv[1] || realpathSync(process.argv[1]) !== fileURLToPath(script)) return;
  try {
    if (!find()) {
      console.log(`No ${name} found. Installing it.`);
      install();
    }
    if (!find())
      throw new Error(`${name} could not be installed. Install it, or set ${name.toUpperCase()}_PATH.`);
    console.log(`The tests use ${find()}`);
  } catch (error) {
    console.error(error.message);
    process.exitCode = 1;
  }
}
