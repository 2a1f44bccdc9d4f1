import { type CssAtRuleAST, parse } from '@adobe/css-tools';

type Styled = Element & ElementCSSInlineStyle;

const properties = /^(display|visibility|text-decoration(-line)?)$/;

/** Linked style sheets are not read. These stand for the classes that Bootstrap, Tailwind and Bulma define in them. */
const utilities = `
  .flex, .d-flex, .is-flex, .grid, .block, .d-block { display: flex }
  .hidden, .d-none, .is-hidden, .invisible { display: none }
  .hidden[class*=":block"], .hidden[class*=":flex"], .hidden[class*=":inline"], .hidden[class*=":grid"], .hidden[class*=":table"],
  .d-none[class*="d-sm-"], .d-none[class*="d-md-"], .d-none[class*="d-lg-"] { display: revert }
  .line-through, .text-decoration-line-through { text-decoration: line-through }`;

function select(document: Document, selector: string): Styled[] {
  try {
    return Array.from(document.querySelectorAll<Styled>(selector));
  } catch {
    // Such as ::before, which names no element.
    return [];
  }
}

/** Copies into `style` attributes what the page's style sheets hide, set apart or strike out. The last rule that matches wins. */
export function applyStyles(document: Document): void {
  const apply = (rules: CssAtRuleAST[], isConditional: boolean): void => {
    for (const rule of rules.toReversed()) {
      if (rule.type === 'layer') apply((rule.rules ?? []) as CssAtRuleAST[], isConditional);
      if (rule.type === 'media' && !rule.media.includes('print'))
        apply(rule.rules as CssAtRuleAST[], isConditional || rule.media.includes('('));
      if (rule.type !== 'rule') continue;
      for (const one of rule.declarations) {
        if (one.type !== 'declaration' || !properties.test(one.property)) continue;
        // What is hidden only on some screens is seen on the others.
        if (isConditional && /none|hidden/.test(one.value)) continue;
        for (const { style } of rule.selectors.flatMap((selector) => select(document, selector)))
          if (!style?.getPropertyValue(one.property)) style?.setProperty(one.property, one.value);
      }
    }
  };
  const sheets = select(document, 'style:not([media=print])').map(({ textContent }) => textContent);
  for (const sheet of [utilities, ...sheets].reverse())
    apply(parse(sheet, { silent: true }).stylesheet.rules, false);
}
