/** Something that the site owner has to know or to change. It holds no credential. */
export interface ProxyWarning {
  /** The code of the error that the caller got, or of a fault that the proxy worked round. */
  code: string;
  /** What is wrong, with the option to look at. It may quote a provider, a token's claims or your own error. */
  cause: string;
  /** How many more with this code were left out since the last was reported. */
  skipped?: number;
}

/** Tells the owner. Write an option's path in backticks, and the command puts its flag there. It never throws. */
export type Warn = (code: string, cause: string) => void;

const periodMs = 600_000;
/** A caller can choose words that a cause quotes, and so make any number of different ones. */
const causesPerCode = 5;

/** Terminals obey these, and log readers break lines at them. */
const controls = /[\p{Cc}\u2028-\u202e\u2066-\u2069]+/gu;

export const oneLine = (text: string): string => text.replace(controls, ' ').trim();

function toConsole({ code, cause, skipped }: ProxyWarning): void {
  console.warn(`agent-chat: ${code}: ${cause}${skipped ? ` (${skipped} more were not shown.)` : ''}`);
}

/** Reports each cause once in ten minutes. Causes that differ only in their figures count as one. */
export function createWarn(onWarning: (warning: ProxyWarning) => unknown = toConsole): Warn {
  const periods = new Map<string, { start: number; causes: Set<string>; skipped: number }>();
  return (code, cause) => {
    const period = periods.get(code) ?? { start: -Infinity, causes: new Set(), skipped: 0 };
    periods.set(code, period);
    if (performance.now() - period.start >= periodMs) {
      period.start = performance.now();
      period.causes.clear();
    }
    const key = cause.replace(/(?<!HTTP )\b\d+/g, '');
    if (period.causes.has(key) || period.causes.size >= causesPerCode) {
      period.skipped++;
      return;
    }
    const warning = { code, cause: oneLine(cause), ...(period.skipped > 0 && { skipped: period.skipped }) };
    period.causes.add(key);
    period.skipped = 0;
    (async () => onWarning(warning))().catch(() => {});
  };
}
