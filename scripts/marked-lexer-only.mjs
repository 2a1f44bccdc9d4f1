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
      const kept = withoutPedantic(markPure(code.slice(0, last.end), body));
      // With no map at all, the size benchmark would count this code as its neighbour's.
      return { code: `${kept}\nexport { ${lexer} as Lexer, ${tokenizer} as Tokenizer };`, map: null };
    },
  };
}

/** marked builds its grammars with calls that have no side effects. Saying so lets Rollup drop the unused ones. */
function markPure(code, body) {
  const values = body.flatMap(({ declarations = [] }) => declarations.map(({ init }) => init));
  return values
    .filter((value) => value?.end <= code.length && /^(Call|Object)Expression$/.test(value.type))
    .reduceRight(
      (text, { start, end }) =>
        `${text.slice(0, start)}/*#__PURE__*/ (() => (${text.slice(start, end)}))()${text.slice(end)}`,
      code,
    );
}

/** The widget never sets the `pedantic` option, so its branches and its two grammars can go. */
function withoutPedantic(code) {
  return code.replaceAll('this.options.pedantic', 'false').replace(/,pedantic:[A-Za-z]+\}/g, '}');
}
