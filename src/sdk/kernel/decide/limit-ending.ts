import type { Limits } from '../../api/limits.js';
import type { Json } from '../../base/json.js';
import { allSteps, stepResult } from '../../features/plans/steps.js';
import type { Ending } from '../../format/events.js';
import type { Run } from '../fold/conversation.js';
import { notes } from '../fold/notes.js';
import { describeData } from '../view/describe-data.js';

const causes: Partial<Record<keyof Limits, string>> = {
  modelCalls: 'it reached its limit of # model calls',
  toolCalls: 'it needs more than its limit of # tool calls',
  tokens: 'it reached its limit of # tokens',
  runTimeoutMs: 'it reached its time limit',
  rounds: 'it reached its limit of # attempts',
  identicalCalls: 'it kept repeating the same action',
};

/** Ends a run at a limit, with a summary composed in code: no model call may be left to write one. */
export function limitEnding(run: Run, limit: keyof Limits, limits: Limits): Ending & { reason: string } {
  const cause = causes[limit]?.replace('#', String(limits[limit]));
  const name = limit.replace(/Ms$/, '').replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
  const text = `I could not finish this request, because ${cause}.\n\n${progressSummary(run)}`.trim();
  return { status: 'limited', reason: `limit_${name}`, text };
}

const mostLines = 10;

/** What was found so far and what is missing, in Markdown. */
export function progressSummary(run: Run): string {
  const direct = run.calls
    .all()
    .filter(({ kind, wire, thread }) => kind !== 'plan' && kind !== 'control' && wire && thread === run.id);
  const steps = allSteps(run).flatMap((step) =>
    step.abandoned || step.error?.code === notes.notNeeded.code ? [] : { ...step, result: stepResult(step) },
  );
  const section = (heading: string, statuses: string[]): string => {
    const work = [...direct, ...steps].filter(({ status }) => statuses.includes(status));
    const lines = [
      ...new Set(
        work.map(({ title, result, error, status }) =>
          line(title, status === 'succeeded' ? result : error?.message),
        ),
      ),
    ];
    if (lines.length > mostLines) lines.splice(mostLines, Infinity, `- and ${lines.length - mostLines} more`);
    return lines.length ? `**${heading}**\n${lines.join('\n')}\n\n` : '';
  };
  const sections = [
    section('Done so far', ['succeeded']),
    section('May be partly done', ['running', 'unknown']),
    section('Not done', ['pending', 'failed', 'denied', 'skipped']),
  ];
  return sections.join('').trim();
}

function line(title: string, detail: Json | undefined): string {
  const text = [describeData(title, 100), describeData(detail ?? '', 240)].filter(Boolean).join(': ');
  // Words from a model or a tool must not turn into Markdown.
  return `- ${text.replace(/[\\`*_[\]<>~&#@]|:(?=\/)|(?<=www)\./g, '\\$&')}`;
}
