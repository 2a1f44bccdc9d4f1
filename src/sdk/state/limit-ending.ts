import type { Run } from './conversation.js';
import type { Ending } from './events.js';
import type { Limits } from './limits.js';

const causes: Partial<Record<keyof Limits, string>> = {
  modelCalls: 'it reached its limit of # model calls',
  toolCalls: 'it needs more than its limit of # tool calls',
  tokens: 'it reached its limit of # tokens',
  runTimeoutMs: 'it reached its time limit',
  rounds: 'it reached its limit of # attempts at a plan',
  repairs: 'no valid plan could be made',
  identicalCalls: 'it kept repeating the same action',
};

/** Ends a run at a limit, with a summary composed in code: no model call may be left to write one. */
export function limitEnding(run: Run, limit: keyof Limits, limits: Limits): Ending & { reason: string } {
  const direct = [...run.calls.values()].filter(
    ({ kind, wire, thread }) => kind === 'tool' && wire && thread === run.id,
  );
  const work = [...direct, ...run.steps.filter(({ abandoned }) => !abandoned)];
  const line = (label: string, statuses: string[]): string[] => {
    const titles = new Set(work.filter(({ status }) => statuses.includes(status)).map(({ title }) => title));
    return titles.size ? [`${label}: ${[...titles].join('; ')}.`] : [];
  };
  const text = [
    `I could not finish this request, because ${causes[limit]?.replace('#', String(limits[limit]))}.`,
    ...line('Done', ['succeeded']),
    ...line('May be partly done', ['running', 'unknown']),
    ...line('Not done', ['pending', 'failed', 'denied', 'skipped']),
  ].join('\n\n');
  const name = limit.replace(/Ms$/, '').replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  return { status: 'limited', reason: `limit_${name}`, text };
}
