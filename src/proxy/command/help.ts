import { type Row, sections } from './table.js';

const introduction = `Usage: agent-chat-proxy --provider <name> --model <name> --origin <origin> --auth <kind>

Serves POST <any path>/chat/completions for <agent-chat>, and keeps the provider's key.
GET /health and /ready are for your orchestrator. Logs are JSON lines on standard output.
Add --check to learn first whether the settings work, and what to change.

A flag wins over its variable, and both win over the config file. Lists are comma-separated,
and their flags can be repeated. A secret has no flag: set its variable, or name a file that
holds it in the same variable with _FILE added.`;

function describe({ flag, value, variable, about }: Row): string {
  const usage = flag ? `--${flag} <${value}>` : '(secret)';
  return `  ${usage.padEnd(44)} ${variable}\n      ${about}`;
}

export const help = [
  introduction,
  ...Object.entries(sections).map(([title, rows]) => `${title}:\n${rows.map(describe).join('\n')}`),
  '  --check\n      Tries the settings, with a real tool call to each model, and exits. It opens no port',
  '  -h, --help',
].join('\n\n');
