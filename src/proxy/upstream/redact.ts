export interface Redactor {
  /** Removes each secret as it stands, and as JSON or a URL would spell it. */
  reply(text: string): string;
  /** For a provider's own words: also removes what looks like a part of a key, and cuts to length. */
  quote(text: string): string;
}

/** A shorter key is a placeholder such as "none", and removing it would mangle ordinary words. */
const shortestSecret = 8;
const longestQuote = 1000;
const mark = '[redacted]';

/** These hold the site's name or a version, which an answer may well mention. */
const publicHeaders =
  /^((http-)?referer|origin|x-(openrouter-)?title|user-agent|accept.*|.*-(version|beta))$/i;

/** A wait, such as `30.638054576s` or `1m23.456789s`. */
const duration = /^(\d{1,2}[hm]){0,2}\d{1,4}\.\d{1,9}m?s\.?$/;

/**
 * A known prefix, a mask, or a run of letters and digits that is no word. Parts of a key are known by their
 * look alone: providers quote a caller's words, so hiding only true parts would confirm guesses, letter by letter.
 */
function looksLikeKey(word: string): boolean {
  if (duration.test(word)) return false;
  const runs = word.match(/[a-z\d]{4,}/gi) ?? [];
  const isRandom = (run: string) => run.length >= 24 || (run.length >= 8 && /\d\D|\D\d/.test(run));
  const isMasked = runs.length > 0 && /\*\*|\.\.\.|[…•]|xxxx/i.test(word);
  return isMasked || runs.some(isRandom) || /\b(g?sk[-_]|AIza)/.test(word);
}

export function secretsOf(key: string, headers: Record<string, string> = {}): string[] {
  const values = Object.entries(headers).flatMap(([name, value]) =>
    publicHeaders.test(name) ? [] : [value.trim().replace(/^(Bearer|Basic|Token) +/i, '')],
  );
  return [key, ...values]
    .filter(({ length }) => length >= shortestSecret)
    .sort((a, b) => b.length - a.length);
}

export function redactor(secrets: string[]): Redactor {
  const spellings = [
    ...new Set(
      secrets.flatMap((secret) => {
        const escaped = JSON.stringify(secret).slice(1, -1);
        return [secret, escaped, escaped.replaceAll('/', '\\/'), encodeURIComponent(secret)];
      }),
    ),
  ];
  const reply = (text: string) => spellings.reduce((rest, spelling) => rest.replaceAll(spelling, mark), text);

  const withoutParts = (text: string) =>
    text
      .replace(/(?<=\bending (in|with) \W?)\w+/gi, mark)
      .replace(/[^\s"'`,;:()[\]{}<>]+/g, (word) => (looksLikeKey(word) ? mark : word));

  // Redacting comes first, so that the cut cannot leave half a key.
  function quote(text: string): string {
    const start = reply(text).slice(0, 2 * longestQuote);
    return (secrets.length ? withoutParts(start) : start).slice(0, longestQuote);
  }
  return { reply, quote };
}
