import { type Conversation, reportedSteps } from '../chat/conversation.js';
import { describeData } from '../chat/describe.js';
import { either, type Grammar, literal } from './schema-grammar.js';

/** The reply reader takes `<t` for the start of a tool call. */
export const anyAnswer = String.raw`[^< \t\r\n] ([^<\x00] | "<" [^t<\x00])*`;

const months = 'January February March April May June July August September October November December'.split(
  ' ',
);
const listNumbers = [...'123456789'].map((digit) => `${digit}.`);
const directions: Record<string, string[]> = {
  fell: ['fell ', 'fell by ', 'down ', '-'],
  rose: ['rose ', 'rose by ', 'grew ', 'grew by ', 'up ', '+'],
};

/** Each number of the text with its unit, and a change with each way of giving its direction. */
function figuresIn(text: string): string[] {
  return [...text.matchAll(/(?:(fell|rose) )?(\$?\d+(?:[.,-]\d+)*%?)/g)].flatMap(
    ([, direction = '', figure]) => (directions[direction] ?? ['']).map((words) => words + figure),
  );
}

const anyOf = (grammar: Grammar, texts: string[]) => grammar.rule(either([...new Set(texts)].map(literal)));

/**
 * Prose whose every number comes from the conversation. A figure of a named row can only follow that row's
 * name, with no other name between them. The words around the figures can still be wrong.
 */
export function groundedAnswer(grammar: Grammar, { entries, setting }: Conversation): string {
  const lines = entries.flatMap((entry) => {
    if (entry.role !== 'tool') return entry.role === 'user' ? [entry.text] : [];
    const steps = reportedSteps(entry);
    const results =
      steps.length > 0 ? steps.map(({ id: _, ...step }) => step.result ?? step) : [entry.result];
    return results.flatMap((result) => describeData(result).split('\n'));
  });

  const loose = [...listNumbers, ...(setting.match(/\b\d{4}\b/g) ?? [])];
  const rows = new Map<string, string>();
  for (const line of lines) {
    const [, name, rest = line] = line.match(/^\d+\. (?:([^:,<]+): )?(.*)/) ?? [];
    if (name) rows.set(name, `${rows.get(name) ?? ''} ${rest}`);
    else loose.push(...figuresIn(rest));
  }

  const named = [...rows].map(([name, text]) => {
    const words = anyOf(grammar, [...months, ...(text.match(/\b[A-Z][a-z]+/g) ?? [])]);
    const between = grammar.rule(`[^0-9A-Z$%{<] | ${words}`);
    const figures = figuresIn(text);
    return (
      literal(name) + (figures.length > 0 ? ` (${between} ${between}* ${anyOf(grammar, figures)})*` : '')
    );
  });
  const fact = grammar.rule(either([anyOf(grammar, loose), ...named]));
  const prose = '[^0-9$%{<`]';
  return `([A-Za-z*#-] | ${fact} ${prose}) (${prose} | ${fact} ${prose})* ${fact}?`;
}
