import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

/** The flags and variables that each built command's `--help` names. */
export function readCommands() {
  const { bin } = JSON.parse(readFileSync('package.json', 'utf8'));
  return Object.entries(bin).map(([name, file]) => {
    const help = execFileSync(process.execPath, [file, '--help'], { encoding: 'utf8' });
    const all = (pattern) => [...new Set(help.match(pattern))];
    return {
      name,
      lists: {
        Flags: all(/(?<=^ {2})--[\w-]+( <\S+>)?/gm),
        Variables: all(/\b(AGENT_CHAT|OPENAI|REDIS)_[A-Z_]+|(?<= {2})[A-Z][A-Z_]+$/gm),
      },
    };
  });
}
