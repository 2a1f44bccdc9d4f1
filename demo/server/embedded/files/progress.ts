import type { Progress } from '../../../model-status.js';

/** Where the embedded model's preparation reports to. */
export interface Reporter {
  /** A line for the terminal alone. */
  say(line: string): void;
  /** Names what is happening now. If it has a size, call the result with the bytes done so far. */
  begin(activity: string, totalBytes?: number): (doneBytes: number) => void;
}

export const size = (bytes: number) =>
  bytes >= 1e9 ? `${(bytes / 1e9).toFixed(1)} GB` : `${(bytes / 1e6).toFixed(1)} MB`;

/** `onProgress` is called at each percent. The terminal gets a line for each tenth. */
export function createReporter(say: Reporter['say'], onProgress: (progress: Progress) => void): Reporter {
  return {
    say,
    begin(activity, totalBytes) {
      say(activity);
      onProgress({ activity, ...(totalBytes && { percent: 0 }) });
      let tenthsSaid = 0;
      return (doneBytes) => {
        const percent = Math.min(100, Math.floor((100 * doneBytes) / (totalBytes || doneBytes)));
        onProgress({ activity, percent });
        if (Math.floor(percent / 10) <= tenthsSaid) return;
        tenthsSaid = Math.floor(percent / 10);
        say(`  ${percent}%`);
      };
    },
  };
}
