import type { RunState, WorkStatus } from '../../sdk/index.js';
import { numberedSteps, type Work } from '../controllers/plan-steps.js';
import { wordReferences } from '../controllers/references.js';
import { type AllStrings, allStrings } from '../locales/all-english.js';
import { type Strings, wordsFor } from '../locales/english.js';

// Nothing but its English headings tells the SDK's own summary from one that the summariser wrote.
const composed = /^\*\*(Done so far|May be partly done|Not done)\*\*\n/;

/** The Markdown of a run that reached a limit or found no valid plan, in the visitor's language. */
export function wordAnswer(run: RunState, words: Strings): string {
  const strings = allStrings(words);
  const { status, reason, text, parts } = run;
  if (!text) return text;
  if (status !== 'limited') return wordSummary(run, strings);
  const last = parts.at(-1);
  if (reason === 'limit_rounds' && last?.kind === 'critique' && text.endsWith(last.feedback)) {
    // The last paragraph quotes the critic's feedback, which is for the model and opens from its own line.
    const end = text.lastIndexOf('\n\n', text.length - last.feedback.length - 1);
    return `${text.slice(0, end)}\n\n${strings.summary.failedCheck}`;
  }
  // The first line gives the reason.
  const rest = text.replace(/.*\n*/, '');
  const summary = composed.test(rest) ? wordSummary(run, strings) : rest;
  return [wordsFor(strings.limitReasons, reason), summary].filter(Boolean).join('\n\n');
}

const mostLines = 10;

/** The SDK's summary has raw data and words for the model, so it is composed anew. The steps open to the details. */
function wordSummary({ parts }: RunState, strings: AllStrings): string {
  const { summary } = strings;
  const steps = parts.flatMap((part) => (part.kind === 'plan' ? numberedSteps(part.plan) : []));
  const work: Work[] = [...parts.flatMap((part) => (part.kind === 'call' ? part.call : [])), ...steps];
  const line = ({ title, result }: Work) => {
    const [name, found] = [wordReferences(title, steps, strings), gistOf(result)];
    return escapeMarkdown(found ? summary.found(name, found) : name);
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

/** A result's own texts. A number or a flag says nothing without its field's name, unless it is the whole result. */
function gistOf(result: unknown): string {
  const texts =
    typeof result === 'object'
      ? Object.values(result ?? {}).filter((value) => typeof value === 'string')
      : [result].filter((value) => typeof value === 'string' || typeof value === 'number');
  const gist = texts.join(' · ');
  return gist.length > 200 ? `${gist.slice(0, 200)}…` : gist;
}

const escapeMarkdown = (text: string) => text.replace(/\s+/g, ' ').replace(/[!-/:-@[-`{-~]/g, '\\$&');
