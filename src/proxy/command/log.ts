import type { RequestRecord } from '../request-record.js';

const levels = ['info', 'warn', 'error'] as const;

type Level = (typeof levels)[number];

export type Log = (level: Level, event: string, fields?: object) => void;

/** JSON leaves these as they are, but terminals obey them and some log readers break lines at them. */
const controls = /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g;
const escaped = (control: string) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Writes one line of JSON for each entry at or above `lowest`. */
export function createLog(lowest: Level, inFlags: (cause: string) => string): Log {
  // A log collector that has gone must not take the open streams with it.
  process.stdout.on('error', () => {});
  return (level, event, fields) => {
    if (levels.indexOf(level) < levels.indexOf(lowest)) return;
    const { cause } = Object(fields);
    const time = new Date().toISOString();
    const line = JSON.stringify({ time, level, event, ...fields, cause: cause && inFlags(cause) });
    process.stdout.write(`${line.replace(controls, escaped)}\n`);
  };
}

export function levelOf({ status, code }: RequestRecord): Level {
  if (status < 400 || code === 'abandoned') return 'info';
  // These are 4xx only so that browsers do not retry. It is the owner who has to act.
  const isOwners = /^upstream_(quota_exceeded|not_found|misconfigured)$/.test(code ?? '');
  return isOwners || (status >= 500 && code !== 'shutting_down') ? 'error' : 'warn';
}
