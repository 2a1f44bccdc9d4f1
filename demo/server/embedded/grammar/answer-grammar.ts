import { type Conversation, reportedSteps } from '../chat/conversation.js';
import { describeData } from '../chat/describe.js';
import { either, type Grammar, literal } from './schema-grammar.js';

/** The reply reader takes `<t` for the start of a tool call. */
export const anyAnswer = String.raw`[^< \t\r\n] ([^<\x00] | "<" [^t<\x00])*`;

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

/**
 * Prose whose every number comes from the conversation. It can still give a number to the wrong name, but
 * a tighter rule is worse: where it forbids the right figure, the model has to write a wrong one.
 */
export function groundedAnswer(grammar: Grammar, { entries, setting }: Conversation): string {
  const lines = entries.flatMap((entry) => {
    if (entry.role !== 'tool') return entry.role === 'user' ? [entry.text] : [];
    const steps = reportedSteps(entry);
    const results =
      steps.length > 0 ? steps.map(({ id: _, ...step }) => step.result ?? step) : [entry.result];
    return results.flatMap((result) => describeData(result).split('\n'));
  });

  const figures = lines.flatMap((line) => figuresIn(line.replace(/^\d+\. /, '')));
  const allowed = new Set([...listNumbers, ...(setting.match(/\b\d{4}\b/g) ?? []), ...figures]);
  const fact = grammar.rule(either([...allowed].map(literal)));
  const prose = '[^0-9$%{<`]';
  return `([A-Za-z*#-] | ${fact} ${prose}) (${prose} | ${fact} ${prose})* ${fact}?`;
}
