import type { Span, SpanStatus, SpanUsage } from '../trace/span.js';

export const capitalized = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

/** Any other status is shown by its own name. */
const statusNames: Partial<Record<SpanStatus, string>> = {
  pending: 'Not started',
  limited: 'At a limit',
  paused: 'Asked',
};

/** Any text in a record can be megabytes long. */
export const clip = (text: string, most = 200): string =>
  text.length > most ? `${text.slice(0, most)}…` : text;

const badStatuses: SpanStatus[] = ['failed', 'unknown', 'denied'];
const tallies = new WeakMap<Span, SpanStatus[]>();

/** The statuses of the calls under a span that did not succeed. Only each call's last attempt counts. */
function failuresIn(span: Span): SpanStatus[] {
  let found = tallies.get(span);
  if (found) return found;
  const work = span.children.filter(({ kind }) => kind !== 'model' && kind !== 'wait');
  found = [...new Map(work.map((child) => [child.callId ?? child.id, child])).values()].flatMap((child) => {
    const inner = failuresIn(child);
    return inner.length || !badStatuses.includes(child.status) ? inner : child.status;
  });
  tallies.set(span, found);
  return found;
}

/** True for work that ended although a call under it did not succeed, such as a script that caught an error. */
const hasFailuresInside = (span: Span): boolean => span.status === 'succeeded' && failuresIn(span).length > 0;

/** The CSS class that colours a span's status. */
export const toneOf = (span: Span): string => (hasFailuresInside(span) ? 'tainted' : span.status);

export function statusName(span: Span): string {
  if (!hasFailuresInside(span)) return statusNames[span.status] ?? capitalized(span.status);
  const counts = badStatuses.flatMap((status) => {
    const { length } = failuresIn(span).filter((other) => other === status);
    return length ? `${count(length)} ${status}` : [];
  });
  return `Ended with ${counts.join(', ')}`;
}

export const count = (value: number): string => clip(value.toLocaleString('en'), 24);
export const counted = (value: number, noun: string): string =>
  `${count(value)} ${noun}${value === 1 ? '' : 's'}`;
export const percent = (share: number | undefined): string =>
  share === undefined ? '–' : `${Number((share * 100).toFixed(1))}%`;

export function duration(ms: number): string {
  if (!(ms < 1e13)) return 'No valid time';
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(ms < 9995 ? 2 : 1)} s`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  return `${count(Math.floor(seconds / 3600))} h ${Math.floor(seconds / 60) % 60} min`;
}

export function latency({ status, startedAt, endedAt }: Span, now: number): string {
  return status === 'pending' ? '–' : duration(Math.max(0, (endedAt ?? now) - startedAt));
}

/** The currency is any text that the owner gave, so it is not left to `Intl`. */
export function cost({ cost }: SpanUsage): string {
  if (!cost) return '–';
  const cents = { minimumFractionDigits: 2, maximumFractionDigits: 2 };
  const digits = cost.amount < 1 ? { maximumSignificantDigits: 3 } : cents;
  return `${clip(cost.amount.toLocaleString('en', digits), 24)} ${clip(cost.currency, 20)}`;
}

export function tokens({ tokens, inputTokens, outputTokens, cachedInputTokens }: SpanUsage): string {
  const rest = tokens - inputTokens - outputTokens;
  if (rest === tokens) return count(tokens);
  const cached = cachedInputTokens ? `, of which ${count(cachedInputTokens)} cached` : '';
  return `${count(tokens)} (${count(inputTokens)} in${cached}, ${count(outputTokens)} out${rest ? `, ${count(rest)} not split` : ''})`;
}

export function label({ kind, name, title, model }: Span): string {
  if (kind === 'model')
    return name === 'model' && !model ? clip(title) : `${clip(model ?? name)} → ${clip(title)}`;
  return clip(kind === 'tool' && name !== 'unknown' ? name : title || name);
}

const dates = new Intl.DateTimeFormat('en', { dateStyle: 'medium', timeStyle: 'medium' });
export const clock = (at: number): string => (Math.abs(at) <= 8.64e15 ? dates.format(at) : 'No valid time');
