/** What takes the place of a top-level statement of acorn, by the statement's first words. */
const replacements = [
  // The characters of identifiers.
  [/^var nonASCIIidentifierStart =/, String.raw`var nonASCIIidentifierStart = /\p{ID_Start}/u;`],
  [/^var nonASCIIidentifier =/, String.raw`var nonASCIIidentifier = /[\p{ID_Continue}\u200c\u200d]/u;`],
  [/^var astralIdentifierStartCodes =/, String.raw`var astralIdentifierStartCodes = /\p{ID_Start}/u;`],
  [/^var astralIdentifierCodes =/, String.raw`var astralIdentifierCodes = /\p{ID_Continue}/u;`],
  [
    /^function isInAstralSet\(/,
    'function isInAstralSet(code, set) { return code <= 0x10ffff && set.test(String.fromCodePoint(code)); }',
  ],
  // The syntax of regular expressions. The engine's reason comes after the last colon of its message.
  [
    /^[\w$]+\.validateRegExpPattern =/,
    `Parser.prototype.validateRegExpPattern = function (state) {
      try { new RegExp(state.source, state.flags); } catch (error) { state.raise(error.message.split(': ').pop()); }
    };`,
  ],
  [/^[\w$]+\.regexp_\w+ =/, ''],
  [/^RegExpValidationState\.prototype\.(?!reset|raise)/, ''],
  [/^BranchID\.prototype\./, ''],
  [/^for \(.*buildUnicodeData\(/s, ''],
];

/**
 * A Rollup plugin that leaves a third of acorn out: its Unicode tables and its validator of regular expressions.
 * The browser's own `RegExp` does both jobs. The build fails if acorn no longer has a statement that is replaced.
 */
export function trimAcorn() {
  return {
    name: 'trim-acorn',
    transform(code, id) {
      if (!id.endsWith('acorn.mjs')) return null;
      const unused = new Set(replacements);
      const statements = this.parse(code).body.map(({ start, end }) => {
        const statement = code.slice(start, end);
        const found = replacements.find(([pattern]) => pattern.test(statement));
        unused.delete(found);
        return found ? found[1] : statement;
      });
      for (const [pattern] of unused)
        this.error(`acorn no longer has a statement like ${pattern}. Update or remove this plugin.`);
      // With no `map` at all, the size benchmark would count these bytes to another file.
      return { code: statements.join('\n'), map: null };
    },
  };
}
