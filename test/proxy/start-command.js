import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

const built = fileURLToPath(new URL('../../dist/proxy/bin.js', import.meta.url));

/** The built command as a child process, with only `env` for its environment. The caller ends `child`. */
export function startCommand(args, env, command = built, cwd = undefined) {
  const child = spawn(process.execPath, [command, ...args], { env, cwd });
  const lines = [];
  const output = createInterface({ input: child.stdout }).on('line', (line) => lines.push(line));
  const ended = Promise.all([text(child.stderr), once(child, 'close')]).then(([errors, [code]]) => ({
    code,
    errors,
    output: lines.join('\n'),
  }));
  const entries = (event) => lines.map((line) => JSON.parse(line)).filter((entry) => entry.event === event);

  /** The first log entry of this kind, whenever it comes. */
  async function logged(event) {
    while (!entries(event).length) {
      const { errors } = await Promise.race([once(output, 'line'), ended]);
      if (errors !== undefined && !entries(event).length)
        throw new Error(`It ended before "${event}": ${errors}`);
    }
    return entries(event)[0];
  }
  return { child, ended, entries, logged };
}
