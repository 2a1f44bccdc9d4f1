export type Redact = (text: string) => string;

/** A shorter key is a placeholder such as "none", and removing it would mangle ordinary words. */
const shortestSecret = 8;

/** Removes the key as it stands, and as JSON or a URL would spell it. */
export function redactor(key: string): Redact {
  if (key.length < shortestSecret) return (text) => text;
  const escaped = JSON.stringify(key).slice(1, -1);
  const spellings = [...new Set([key, escaped, escaped.replaceAll('/', '\\/'), encodeURIComponent(key)])];
  return (text) => spellings.reduce((rest, spelling) => rest.replaceAll(spelling, '[redacted]'), text);
}
