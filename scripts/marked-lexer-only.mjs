/**
 * A Rollup plugin that leaves marked's HTML renderer out. Its one published file ends by wiring everything into a
 * default instance, which no bundler can prove unneeded. That file holds its modules in the order of their
 * dependencies, so nothing after the lexer is of use to it. Importing any other name fails the build.
 */
export function markedLexerOnly() {
  return {
    name: 'marked-lexer-only',
    transform(code, id) {
      if (!id.endsWith('marked.esm.js')) return null;
      const { body } = this.parse(code);
      const exported = body.flatMap(({ specifiers = [] }) => specifiers);
      const [lexer, tokenizer] = ['Lexer', 'Tokenizer'].map(
        (name) => exported.find((specifier) => specifier.exported?.name === name)?.local.name,
      );
      const last = body.find(({ declarations }) => declarations?.some(({ id }) => id.name === lexer));
      if (!last)
        this.error('marked no longer declares its Lexer as a variable. Update or remove this plugin.');
      return `${code.slice(0, last.end)}\nexport { ${lexer} as Lexer, ${tokenizer} as Tokenizer };`;
    },
  };
}
