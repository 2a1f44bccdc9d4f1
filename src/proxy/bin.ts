#!/usr/bin/env node
import { constants } from 'node:os';
import { CommandError } from './command/command-error.js';
import { help } from './command/help.js';
import { readSettings } from './command/settings.js';
import { start } from './command/start.js';

const exitAfter = (stream: NodeJS.WriteStream, lastWords: string, code: number) =>
  stream.write(lastWords, () => process.exit(code));

async function run(args: string[]): Promise<void> {
  const shutDown = await start(await readSettings(args, process.env));
  let isStopping = false;
  for (const signal of ['SIGTERM', 'SIGINT'] as const) {
    process.on(signal, async () => {
      if (isStopping) process.exit(128 + constants.signals[signal]);
      isStopping = true;
      await shutDown();
      exitAfter(process.stdout, '', 0);
    });
  }
}

const args = process.argv.slice(2);
try {
  if (args.includes('--help') || args.includes('-h')) console.log(help);
  else await run(args);
} catch (error) {
  if (!(error instanceof CommandError)) throw error;
  const advice = error.exitCode === 2 ? 'Run agent-chat-proxy --help for every setting.\n' : '';
  exitAfter(process.stderr, `agent-chat-proxy: ${error.message}\n${advice}`, error.exitCode);
}
