import { overMinuteLimit } from '../../../shared/refusals.js';
import type { CallerWrote, UpstreamError } from '../upstream-error.js';
import type { Adaptation } from './adapt.js';

/** With less room than this, a reply is not worth asking for. */
const smallestCap = 256;
const namesCap = /max_?(completion_|output_?|new_)?tokens/i;

/** Reads a refusal for a lower output cap that would meet it. `cap` is the one that was sent. */
export function lowerCap(
  error: UpstreamError,
  cap: number,
  callerWrote: CallerWrote,
): Adaptation | undefined {
  const { words } = error.refusal;
  const lowered = (ceiling: number, why: string, lasts = false) =>
    ceiling >= smallestCap && ceiling < cap
      ? { lesson: { ceiling }, lasts, told: `\`maxOutputTokens\` was lowered to ${ceiling}, to fit ${why}` }
      : undefined;

  const over = error.code === 'upstream_rate_limited' && overMinuteLimit(words);
  if (over) {
    const why = `the plan's ${over.limit} tokens a minute`;
    // Such a cap fails whatever the prompt. Half of the limit leaves room for most, and for the next request.
    if (cap >= over.limit) return lowered(Math.floor(over.limit / 2), why, true);
    return lowered(cap - (over.requested - over.limit), why);
  }
  if (error.code === 'upstream_quota_exceeded')
    return lowered(
      Number(/can only afford (\d+)/.exec(words)?.[1]),
      "the account's credit, which is nearly spent",
    );
  if (error.code === 'context_length_exceeded') return lowered(roomLeft(words, cap), "the model's context");

  const isOwnLimit =
    error.code === 'upstream_rejected' &&
    namesCap.test(`${words} ${error.refusal.param}`) &&
    /large|range|less than|greater than|at most|maximum|exceed|<=/i.test(words) &&
    !/\b(inputs?|prompt)`? (tokens|length)/i.test(words);
  if (!isOwnLimit) return undefined;
  const exclusive = /\(exclusive\)/.test(words) ? 1 : 0;
  const numbers = (words.match(/(?<![\w.-])\d+(?![\w-])/g) ?? [])
    .map(Number)
    .filter((number) => number < cap);
  return lowered(Math.max(...numbers) - exclusive, "the model's own limit", !callerWrote(namesCap));
}

/** Some servers count the cap against the context, and say by how much the sum is over. */
function roomLeft(said: string, cap: number): number {
  const number = (pattern: RegExp) => Number(pattern.exec(said)?.[1]);
  const context = number(/(?:context length (?:is|of)|\d >|must be <=) (\d+)/);
  const input =
    number(/(\d+)(?: `?inputs?`? tokens| \+ \d)/) ||
    number(/requested (?:about |a total of )?(\d+) tokens/) - cap;
  return input > 0 ? context - input : 0;
}
