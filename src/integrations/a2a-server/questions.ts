import type { Answer, Pending, SessionState } from '../../sdk/index.js';

/** What the caller has to answer next. An outside approval is not theirs to give. */
export const pendingOf = ({ pending }: SessionState, runId: string): Pending | undefined =>
  pending.find((item) => item.runId === runId && item.kind !== 'outside-approval');

const labels: Record<string, string> = {
  approve: 'Approve',
  deny: 'Deny',
  happened: 'It happened',
  'run-again': 'Run again',
  skip: 'Skip',
  resume: 'Resume',
  discard: 'Discard',
};

/** A wait for a person, in words that a caller with no panel can act on. */
export function describeQuestion(pending: Pending): { text: string; choices: readonly string[] } {
  if (pending.kind === 'question') return { text: pending.question, choices: pending.choices };
  const choices = pending.choices.flatMap((choice) => labels[choice] ?? []);
  const reply = `Reply ${choices.map((choice) => `"${choice}"`).join(' or ')}.`;
  return { text: [...linesOf(pending), reply].join('\n'), choices };
}

function linesOf(pending: Exclude<Pending, { kind: 'question' }>): string[] {
  const line = (summary: string, args: unknown) => `${summary} ${JSON.stringify(args ?? {})}`;
  switch (pending.kind) {
    case 'resume':
      return ['This task was interrupted. Should it go on?'];
    case 'unknown-outcome':
      return ['It is not known whether this happened:', line(pending.summary, pending.args)];
    case 'plan-review': {
      const steps = pending.plan.steps.filter(({ abandoned }) => !abandoned);
      return [
        `This plan needs approval: ${pending.plan.goal}`,
        ...steps.map(({ title, tool, args, instruction }) => line(title, { tool, args, instruction })),
      ];
    }
    default:
      return [
        'This needs approval:',
        ...pending.cautions,
        ...pending.items.map(({ summary, args }) => line(summary, args)),
      ];
  }
}

/** Only a reply that is a choice and nothing more selects it: "yes, but only half" approves nothing. */
export function readAnswer(pending: Pending, text: string): Answer | undefined {
  if (pending.kind === 'question') return text;
  const said = text.trim().replace(/[.!]$/, '').toLowerCase();
  const meant = said === 'yes' ? 'approve' : said === 'no' ? 'deny' : said;
  const choice = pending.choices.find(
    (each) => labels[each] && [each, labels[each].toLowerCase()].includes(meant),
  );
  if (choice) return choice;
  if (pending.kind === 'approval') return { choice: 'deny', reason: text };
  return pending.kind === 'plan-review' ? { choice: 'change', reason: text } : undefined;
}
