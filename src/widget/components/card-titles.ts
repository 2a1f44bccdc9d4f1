import type { Json, Pending } from '../../sdk/index.js';
import type { Strings } from '../locales/english.js';

/** What sort of card it is. A tool's question names the tool, since the words are not the assistant's. */
export function kindOf(pending: Pending, strings: Strings): string {
  return pending.kind === 'question' && pending.from
    ? strings.questionFrom(pending.from)
    : strings.cards[pending.kind];
}

/** What a pending item is about, in one line. */
export function headlineOf(pending: Pending, strings: Strings): string {
  if (pending.kind === 'resume') return strings.resumeQuestion;
  if (pending.kind === 'question') return pending.question;
  return pending.kind === 'plan-review' ? pending.plan.goal || strings.plan : pending.summary;
}

/** A card's heading. Without a `describe`, a summary only repeats the values below it, under their raw names. */
export function titleOf(pending: Pending, strings: Strings): string {
  return 'summary' in pending && isStock(pending.title, pending)
    ? pending.title
    : headlineOf(pending, strings);
}

export function isStock(title: string, { summary, args }: { summary: string; args: Json }): boolean {
  return summary.startsWith(`${title} (${Object.keys(Object(args))[0]}: `);
}
