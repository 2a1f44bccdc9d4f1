// Reads providers' refusals, for the proxy and the SDK alike. The patterns are matched against an error's whole JSON.

const unitMs: Record<string, number> = { ms: 1, mil: 1, s: 1e3, 秒: 1e3, m: 6e4, h: 36e5 };

/** The wait that a refusal asks for, such as "retry in 1m3.5s", `"retryDelay":"38s"` or `"retry_after":12`. 0 if none. */
export function statedWaitMs(said: string): number {
  const [, field, value] = /retry[_-]?after_?(\w*)"?: ?"?([\d.]+)/i.exec(said) ?? [];
  if (value) return Math.ceil(Number(value) * (/^m[si]/i.test(field ?? '') ? 1 : 1e3)) || 0;
  const [, span = ''] =
    /(?:retry|try again|wait|resets?|请)[^\d.]{0,16}((?:[\d.]{1,16} ?(?:(?:ms|[hms]|(?:milli)?sec(?:ond)?s?|min(?:ute)?s?|hours?)(?![a-z])|秒) ?){1,3})/i.exec(
      said,
    ) ?? [];
  let wait = 0;
  for (const [, amount, unit = ''] of span.toLowerCase().matchAll(/([\d.]+) ?(ms|mil|\D)/g))
    wait += Number(amount) * (unitMs[unit] ?? 0);
  return Math.ceil(wait) || 0;
}

/** The wait that a reply's headers ask for, in milliseconds, in seconds or as a date. 0 if none. */
export function retryAfterMs(headers: Headers): number {
  const value = headers.get('retry-after') ?? '0';
  return (
    Number(headers.get('retry-after-ms')) ||
    (Number.isNaN(Number(value)) ? Date.parse(value) - Date.now() : Number(value) * 1000) ||
    0
  );
}

/** A limit that lifts within a minute, whatever its code. DashScope's reads as an empty account, but for its link. */
export const perMinute =
  /#(token|rate)-limit|[Pp]er[ _-]?([Mm]in|[Ss]ec)|\b[RT]P[MS]\b|Throttling\.|Allocated quota/;

/** A content filter refused the prompt. */
export const flagged =
  /content[ _](filter|policy|management policy|exists risk|violates)|data_?inspection|requires moderation|(was|been) flagged|flagged_input|by (a |the )?(guardrail|moderation)|violat.{1,12}(usage|safety) (polic|guidel)|"reasons":\[/i;

/** The figures of a request that is larger than a whole minute's tokens, so that no wait will let it through. */
export function overMinuteLimit(said: string): { limit: number; requested: number } | undefined {
  const [, limit = 0, requested = 0] = /Limit:? (\d+), Requested:? ~?(\d+)/.exec(said)?.map(Number) ?? [];
  return requested > limit ? { limit, requested } : undefined;
}
