import type { RunState } from '../../sdk/index.js';
import { type Strings, wordsFor } from '../locales/english.js';
import { numberedSteps, type Work } from './plan-steps.js';
import { wordReferences } from './references.js';

// The journal stores the SDK's own sentences in English, so old conversations hold them for good.
// They are known here by their text. Whatever is not known is an owner's or a model's, and stays as it is.

const cautionKeys = new Map<string, Exclude<keyof Strings['cautions'], 'general'>>([
  ['This cannot be undone.', 'irreversible'],
  ['This deletes many things at once.', 'bulk-delete'],
  ['This moves money.', 'money'],
  ['This sends data outside this site.', 'outbound'],
  ['This was already done for a message that was replaced, and was not undone.', 'repeat'],
]);

/** A caution in the visitor's language. */
export function wordCaution(caution: string, { cautions }: Strings): string {
  const key = cautionKeys.get(caution);
  if (key) return cautions[key];
  const title = /^Take care with “(.*)”\.$/s.exec(caution)?.[1];
  return title === undefined ? caution : cautions.general(title);
}

const limitOpening = /^I could not finish this request, because .*\n*/;
const composed = /^\*\*(Done so far|May be partly done|Not done)\*\*\n/;
const failedCheck = '\n\nThis answer did not pass its check: ';

/** A run's `text`, with what the SDK composed in code put into the visitor's language. It is Markdown. */
export function wordAnswer(run: RunState, strings: Strings): string {
  const { status, reason, text } = run;
  if (status !== 'limited' && reason !== 'no_valid_plan') return text;
  const rest = text.replace(limitOpening, '');
  // The critic's feedback is for the model, and can be opened from its own line.
  if (rest === text && text.includes(failedCheck))
    return `${text.slice(0, text.indexOf(failedCheck))}\n\n${strings.summary.failedCheck}`;
  const opening = rest === text ? '' : wordsFor(strings.limitReasons, reason);
  return [opening, composed.test(rest) ? wordSummary(run, rest, strings) : rest].filter(Boolean).join('\n\n');
}

/** What was found is data, and is kept. Why the rest was not done is written for the model, and is left to the steps. */
function wordSummary({ parts }: RunState, text: string, strings: Strings): string {
  const { summary } = strings;
  const steps = parts.flatMap((part) => (part.kind === 'plan' ? numberedSteps(part.plan) : []));
  const work: Work[] = [...parts.flatMap((part) => (part.kind === 'call' ? part.call : [])), ...steps];
  const titles = (statuses: string[]) =>
    work
      .filter(({ status }) => statuses.includes(status))
      .map(({ title }) => `- ${escapeMarkdown(wordReferences(title, steps, strings))}`);
  const found = (/^\*\*Done so far\*\*\n((?:- .*\n?)+)/.exec(text)?.[1] ?? '')
    .split('\n')
    .filter(Boolean)
    .map((line) =>
      line
        .replace(/^- and (\d+) more$/, (_, count) => `- ${summary.more(Number(count))}`)
        .replace(/^.*?(?=: |$)/, (title) => wordReferences(title, steps, strings)),
    );
  const sections: [string, string[]][] = [
    [summary.done, found],
    [summary.partlyDone, titles(['running', 'unknown'])],
    [summary.notDone, titles(['pending', 'waiting', 'failed', 'denied', 'skipped'])],
  ];
  return sections
    .filter(([, lines]) => lines.length)
    .map(([heading, lines]) => `**${heading}**\n${[...new Set(lines)].join('\n')}`)
    .join('\n\n');
}

const escapeMarkdown = (text: string) => text.replace(/\s+/g, ' ').replace(/[!-/:-@[-`{-~]/g, '\\$&');
