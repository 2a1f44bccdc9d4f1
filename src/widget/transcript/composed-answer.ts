import type { PlanState, RunState, WorkStatus } from '../../sdk/index.js';
import { showHidden } from '../controls/show-hidden.js';
import { type AllStrings, allStrings } from '../locales/all-english.js';
import { type Strings, wordsFor } from '../locales/english.js';
import { numberedSteps, ownFault, type Work } from '../plan/plan-steps.js';

/** The Markdown of a run that reached a limit or found no valid plan, in the visitor's language. */
export function wordAnswer(run: RunState, words: Strings): string {
  const strings = allStrings(words);
  const { status, reason, text, modelText, parts } = run;
  if (!text) return text;
  if (status !== 'limited') return wordSummary(run, strings);
  // A draft that failed its last review comes before the note on it. A summary comes after the limit's reason.
  const isDraft = modelText && parts.at(-1)?.kind === 'critique' && text.startsWith(modelText);
  const paragraphs = isDraft
    ? [modelText, strings.summary.failedCheck]
    : [wordsFor(strings.limitReasons, reason), modelText || wordSummary(run, strings)];
  return paragraphs.filter(Boolean).join('\n\n');
}

type Outcome = Pick<Work, 'title' | 'status' | 'result'>;

/** A plan's steps, and then the plan itself if it found something or failed where they do not show it. */
function outcomesOf(plan: PlanState): Outcome[] {
  const { goal, scripts } = plan;
  const steps = numberedSteps(plan).map((step): Outcome => {
    const isPartial = step.status !== 'succeeded' && step.calls.some(({ status }) => status === 'succeeded');
    return isPartial ? { title: step.title, status: 'unknown' } : step;
  });
  const last = scripts.at(-1);
  const addsNews = goal && last && (gistOf(last.result) || ownFault(plan, scripts.length - 1));
  return addsNews ? [...steps, { ...last, title: goal }] : steps;
}

const mostLines = 10;

/** The SDK's summary has raw data and words for the model, so the visitor gets a list of what was and was not done. */
function wordSummary({ parts }: RunState, strings: AllStrings): string {
  const { summary } = strings;
  const work = [
    ...parts.flatMap((part) => (part.kind === 'call' ? part.call : [])),
    ...parts.flatMap((part) => (part.kind === 'plan' ? outcomesOf(part.plan) : [])),
  ];
  const line = ({ title, result }: Outcome) => {
    const found = gistOf(result);
    return escapeMarkdown(found ? summary.found(title, found) : title);
  };
  const section = (heading: string, statuses: WorkStatus[]) => {
    const lines = [...new Set(work.filter(({ status }) => statuses.includes(status)).map(line))];
    if (lines.length > mostLines)
      lines.splice(mostLines, Infinity, strings.andMore(lines.length - mostLines));
    return lines.length ? `**${heading}**\n- ${lines.join('\n- ')}` : [];
  };
  return [
    section(summary.done, ['succeeded']),
    section(summary.partlyDone, ['running', 'unknown']),
    section(summary.notDone, ['pending', 'waiting', 'failed', 'denied', 'skipped']),
  ]
    .flat()
    .join('\n\n');
}

/** A result's top-level strings. A number means nothing without its field's name, unless it is the whole result. */
function gistOf(result: unknown): string {
  const texts =
    typeof result === 'object'
      ? Object.values(result ?? {}).filter((value) => typeof value === 'string')
      : [result].filter((value) => typeof value === 'string' || typeof value === 'number');
  const gist = texts.join(' · ');
  return gist.length > 200 ? `${gist.slice(0, 200)}…` : gist;
}

const escapeMarkdown = (text: string) =>
  showHidden(text)
    .replace(/\s+/g, ' ')
    .replace(/[!-/:-@[-`{-~]/g, '\\$&');
