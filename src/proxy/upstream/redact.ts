export interface Redactor {
  /** Removes each secret as it stands, and as JSON or a URL would spell it. */
  reply(text: string): string;
  /** For a provider's own words: also removes parts of a secret and masked forms, and cuts to length. */
  quote(text: string): string;
}

/** A shorter key is a placeholder such as "none", and removing it would mangle ordinary words. */
const shortestSecret = 8;
const longestQuote = 1000;
const mark = '[redacted]';

/** These hold the site's name or a version, which an answer may well mention. */
const publicHeaders =
  /^((http-)?referer|origin|x-(openrouter-)?title|user-agent|accept.*|.*-(version|beta))$/i;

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

  function givesAway(word: string): boolean {
    for (let end = shortestSecret; end <= word.length; end++) {
      const run = word.slice(end - shortestSecret, end);
      if (spellings.some((spelling) => spelling.includes(run))) return true;
    }
    const shown = word.split(/\*+|\.+|…|•+|x{4,}/i).filter(({ length }) => length >= 4);
    return shown.some((part) => secrets.some((secret) => secret.startsWith(part) || secret.endsWith(part)));
  }

  // Redacting comes first, so that the cut cannot leave half a key.
  const quote = (text: string) =>
    reply(text)
      .slice(0, 2 * longestQuote)
      .replace(/[^\s"'`,;:()[\]{}<>]+/g, (word) => (givesAway(word) ? mark : word))
      .slice(0, longestQuote);
  return { reply, quote };
}
