#!/usr/bin/env node
import { readSettings } from './command/settings.js';
import { start } from './command/start.js';
import { help } from './command/table.js';
import { CommandError } from './command/values.js';

const args = process.argv.slice(2);
try {
  if (args.includes('--help') || args.includes('-h')) console.log(help);
  else if (args.includes('--check')) {
    const settings = await readSettings(
      args.filter((arg) => arg !== '--check'),
      process.env,
    );
    const { runCheck } = await import('./command/check/run-check.js');
    const hasPassed = await runCheck(settings);
    // A provider's connection, or one that the owner's module has opened, may still be open.
    process.stdout.write('', () => process.exit(hasPassed ? 0 : 1));
  } else await start(await readSettings(args, process.env));
} catch (error) {
  if (!(error instanceof CommandError)) throw error;
  const advice = error.exitCode === 2 ? 'Run agent-chat-proxy --help for every setting.\n' : '';
  process.stderr.write(`agent-chat-proxy: ${error.message}\n${advice}`, () => process.exit(error.exitCode));
}
