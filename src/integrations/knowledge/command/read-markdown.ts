/** A file as Markdown, with what it says of itself. */
export interface Page {
  text: string;
  title?: string;
  url?: string;
  /** The mark by which it asks not to be published or searched. */
  hiddenBy?: string;
}

/** Takes `title`, `url` and `draft` from YAML or TOML front matter, where each is on one line. */
export function readMarkdown(file: string): Page {
  const source = file.trimStart();
  const [whole, , matter] = /^(---|\+\+\+)[ \t]*\n(.*?)\n\1[ \t]*(?:\n|$)/s.exec(source) ?? [];
  // Text between two rules is not front matter.
  if (!whole || !matter || !/^[\w-]+ *[:=]/m.test(matter)) return { text: source };
  const field = (name: string): string | undefined => {
    const value = new RegExp(`^${name} *[:=](.*)`, 'im').exec(matter)?.[1]?.trim();
    const [, double, single] = /^(?:"((?:[^"\\]|\\.)*)"|'((?:[^']|'')*)')/.exec(value ?? '') ?? [];
    const plain = value?.replace(/\s#.*|^[>|][+-]?$/, '').trim();
    return double?.replace(/\\(["\\])/g, '$1') ?? single?.replaceAll("''", "'") ?? plain;
  };
  const isDraft =
    /^(true|yes)$/i.test(field('draft') ?? '') || /^(false|no)$/i.test(field('published') ?? '');
  return {
    text: source.slice(whole.length),
    title: field('title'),
    url: field('url') ?? field('permalink'),
    hiddenBy: isDraft ? 'as a draft' : undefined,
  };
}
