// A `pattern` runs in JavaScript's Unicode mode, which refuses much that Python, Java, PCRE and JavaScript itself accept.

const escapes = String.raw`\\(?:[pPxu]\{[^}]*\}|[pP][A-Z]|x\w\w|u\w{4}|U\w{8}|k<\w+>|c[A-Z]|0\d{1,3}|.)`;
const inClass = RegExp(String.raw`\[:\w+:\]|${escapes}|.`, 'gsu');
const tokens = RegExp(
  [
    String.raw`\\Q.*?(?:\\E|$)`,
    String.raw`\[\^?\]?(?:\[:\w+:\]|&&\[(?:\\.|[^\]\\])*\]|\\.|[^\]\\])*\]`,
    String.raw`\(\?(?:#[^)]*\)|P=\w+\)|P?<\w+>|[a-zA-Z-]*[:)]|>)`,
    String.raw`(?:[*+?]|\{(?:\d+,?\d*|,\d+)\})[?+]?`,
    escapes,
    '.',
  ].join('|'),
  'gsu',
);

/** What a class holds, for POSIX's names and Java's, and for the escapes that JavaScript lacks. */
const classes: Record<string, string> = {
  alpha: 'a-zA-Z',
  alnum: 'a-zA-Z\\d',
  digit: '\\d',
  xdigit: '\\da-fA-F',
  upper: 'A-Z',
  lower: 'a-z',
  word: '\\w',
  space: '\\s',
  blank: ' \\t',
  punct: '!-/:-@[-`{-~',
  graph: '!-~',
  print: ' -~',
  cntrl: '\\0-\\x1f\\x7f',
  '\\h': ' \\t',
  '\\R': '\\r\\n',
  '\\e': '\\x1b',
  '\\a': '\\x07',
};

function isValid(source: string): boolean {
  try {
    return !!RegExp(source, 'u');
  } catch {
    return false;
  }
}

/** A pattern with the same meaning that JavaScript can run with no flag but `u`. Throws if it has none. */
export function toJavaScriptPattern(source: string): string {
  if (isValid(source)) return source;
  /** The inline flags of each open group, innermost first. */
  const flags = [''];
  let isComment = false;
  const translated = source.replace(tokens, (token) => {
    const has = (flag: string): boolean => !!flags[0]?.includes(flag);
    isComment = has('x') && (token === '#' || (isComment && token !== '\n'));
    if (isComment || (has('x') && !token.trim()) || token.startsWith('(?#')) return '';
    if (token.startsWith('(?P=')) return `\\k<${token.slice(4, -1)}>`;
    if (token[0] === '(') {
      const [, on, off = '', end] = /^\(\?(\w*)-?(\w*)([:)])/.exec(token) ?? [];
      const now = [...`${flags[0]}${on ?? ''}`].filter((flag) => !off.includes(flag)).join('');
      flags.splice(0, Number(end === ')'), now);
      // An atomic group or a possessive repeat only spares the engine some backtracking.
      return end === ')' ? '' : end || token === '(?>' ? '(?:' : token.replace('?P', '?');
    }
    if (token === ')') flags.shift();
    if (/^([*+?]|\{.)/.test(token)) return token.replace('{,', '{0,').replace(/(?<=.)\+$/, '');
    if (/^\[./s.test(token)) return classOf(token, has('i'));
    if (token.startsWith('\\Q'))
      return token.replace(/^\\Q|\\E$/g, '').replace(/./gsu, (letter) => literal(letter, has('i')));
    if (/^\\[AzZ]/.test(token)) return token === '\\A' ? '^' : '$';
    if (/^\\\w/.test(token) && token !== '\\_') {
      const positive = token.replace('\\P', '\\p');
      const members = membersOf(positive);
      return members === positive ? token : `[${positive === token ? '' : '^'}${members}]`;
    }
    if (token === '.') return has('s') ? '[\\s\\S]' : token;
    if (has('m') && /^[$^]/.test(token)) return token === '^' ? '(?<![^\\n])' : '(?![^\\n])';
    return /^[$^|)[]/.test(token) ? token : literal(token.replace(/^\\(?=.)/s, ''), has('i'));
  });
  RegExp(translated, 'u');
  return translated;
}

function literal(letter: string, ignoresCase: boolean): string {
  const cases = [...new Set([letter.toLowerCase(), letter.toUpperCase()])];
  if (ignoresCase && cases.length > 1) return `[${cases.join('')}]`;
  return letter.replace(/[$()*+.?[\\\]^{|}]/, '\\$&');
}

/** An escape or a POSIX name, as it is written inside a class. */
function membersOf(token: string): string {
  const [, sign, name = ''] = /^(?:\\([pP])|\[:)\{?([\w=]+)/.exec(token) ?? [];
  const known = classes[name.toLowerCase() || token];
  if (known && sign !== 'P') return known;
  if (sign) {
    const bare = name.replace(/^Is/, '');
    return [name, bare, `sc=${bare}`].map((each) => `\\${sign}{${each}}`).find(isValid) ?? token;
  }
  if (/^\\0\d/.test(token)) return `\\u{${Number.parseInt(token.slice(1), 8).toString(16)}}`;
  return token.replace(/^\\(?:x\{|U)(\w+)\}?/, '\\u{$1}');
}

function classOf(token: string, ignoresCase: boolean): string {
  const [own = '', ...intersected] = token.slice(1, -1).split(/&&(?=\[)/);
  const negation = own[0] === '^' ? '^' : '';
  const items = own.slice(negation.length).match(inClass) ?? [];
  const endsRange = (item?: string): boolean => !!item && !/^(\\[dswph]|\[:)/i.test(item);
  const members = items.map((item, at) => {
    if (item === '-') return endsRange(items[at - 1]) && endsRange(items[at + 1]) ? item : '\\-';
    return /^(\\[a-z\d]|\[:)/i.test(item)
      ? membersOf(item)
      : literal(item.replace(/^\\(?=.)/s, ''), false).replace('-', '\\-');
  });
  const unescaped = members.join('').replace(RegExp(escapes, 'gsu'), ' ');
  const letters: string[] = unescaped.match(/\p{L}(-\p{L})?/gu) ?? [];
  const otherCases = ignoresCase ? letters.flatMap((run) => [run.toLowerCase(), run.toUpperCase()]) : [];
  const whole = `[${negation}${[...members, ...otherCases.filter((run) => !letters.includes(run))].join('')}]`;
  return intersected.reduce((all, other) => `(?:(?=${classOf(other, ignoresCase)})${all})`, whole);
}
