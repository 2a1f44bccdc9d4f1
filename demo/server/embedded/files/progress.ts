/** Where the embedded model's preparation reports to. */
export interface Reporter {
  say(line: string): void;
  /** Returns a function to call with the number of bytes done so far. */
  progress(label: string, totalBytes: number): (doneBytes: number) => void;
}

export const size = (bytes: number) =>
  bytes >= 1e9 ? `${(bytes / 1e9).toFixed(1)} GB` : `${(bytes / 1e6).toFixed(1)} MB`;

const barWidth = 24;

/** Redraws one line on a terminal. In a log it writes a line for each tenth. */
export function terminalReporter(output: { isTTY?: boolean; write(text: string): unknown }): Reporter {
  let midLine = false;
  return {
    say(line) {
      output.write(`${midLine ? '\n' : ''}${line}\n`);
      midLine = false;
    },
    progress(label, totalBytes) {
      const step = output.isTTY ? 1 : 10;
      let shown = -1;
      return (doneBytes) => {
        const percent = Math.min(100, Math.floor((100 * doneBytes) / totalBytes / step) * step);
        if (percent === shown) return;
        shown = percent;
        const bar = '#'.repeat(Math.round((percent / 100) * barWidth)).padEnd(barWidth, '.');
        midLine = Boolean(output.isTTY) && percent < 100;
        const line = `  ${label} [${bar}] ${percent}% of ${size(totalBytes)}`;
        output.write(`${output.isTTY ? '\r' : ''}${line}${midLine ? '' : '\n'}`);
      };
    },
  };
}
