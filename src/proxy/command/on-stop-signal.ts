import { constants } from 'node:os';

/** The first SIGTERM or SIGINT runs `shutDown` and exits with 0 once the log is written. A second exits at once. */
export function onStopSignal(shutDown: () => Promise<void>): void {
  let isStopping = false;
  for (const signal of ['SIGTERM', 'SIGINT'] as const) {
    process.on(signal, async () => {
      if (isStopping) process.exit(128 + constants.signals[signal]);
      isStopping = true;
      await shutDown();
      process.stdout.write('', () => process.exit(0));
    });
  }
}
