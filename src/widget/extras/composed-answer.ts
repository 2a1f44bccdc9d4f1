import type { RunState, WorkStatus } from '../../sdk/index.js';
import { numberedSteps, type Work } from '../controllers/plan-steps.js';
import { wordReferences } from '../controllers/references.js';
import { type AllStrings, allStrings } from '../locales/all-english.js';
import { type Strings, wordsFor } from '../locales/english.js';

// The journal stores the SDK's own sentences in English, so they are known here by their text.
const limitOpening = /^I could not finish this request, because .*\n*/;
const composed = /^\*\*(Done so far|May be partly done|Not done)\*\*\n/;
const failedCheck = '\n\nThis answer did not pass its check: ';

/** A run's `text`, with what the SDK composed in code put into the visitor's language. It is Markdown. */
export function wordAnswer(run: RunState, words: Strings): string {
  const strings = allStrings(words);
  const { reason, text } = run;
  const rest = text.replace(limitOpening, '');
  // The critic's feedback is for the model, and can be opened from its own line.
  if (rest === text && text.includes(failedCheck))
    return `${text.slice(0, text.indexOf(failedCheck))}\n\n${strings.summary.failedCheck}`;
  const opening = rest === text ? '' : wordsFor(strings.limitReasons, reason);
  return [opening, composed.test(rest) ? wordSummary(run, strings) : rest].filter(Boolean).join('\n\n');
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
    if (lines.length > mostLines) lines.splice(mostLines, Infinity, summary.more(lines.length - mostLines));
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
