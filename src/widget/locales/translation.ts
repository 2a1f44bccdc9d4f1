import type { AllStrings } from './all-english.js';
import type { Strings } from './english.js';
import { type Formats, formatsFor } from './formats.js';

type Feature = 'batch' | 'documents' | 'feedback' | 'tables' | 'tasks' | 'undo';
type Fault =
  'errors' | 'refusals' | 'blockedBy' | 'atLine' | 'mayHaveHappened' | 'callNotes' | 'limitReasons';

/** The files of a language's folder, and the words that each holds. */
interface Topics extends Pick<AllStrings, Feature> {
  conversation: Omit<Strings, 'errors'>;
  faults: Pick<AllStrings, Fault>;
  details: Omit<AllStrings, keyof Strings | Fault | Feature>;
}

/** One file of a language. */
export type Topic<Name extends keyof Topics> = (formats: Formats) => Topics[Name];

/** A language's words for each of its locales, such as `es-MX`, which decides how numbers are written. */
export function translation(topics: { [Name in keyof Topics]: Topic<Name> }) {
  return (locale: string): AllStrings => {
    const formats = formatsFor(locale);
    return {
      ...topics.conversation(formats),
      ...topics.faults(formats),
      ...topics.details(formats),
      batch: topics.batch(formats),
      documents: topics.documents(formats),
      feedback: topics.feedback(formats),
      tables: topics.tables(formats),
      tasks: topics.tasks(formats),
      undo: topics.undo(formats),
    };
  };
}

/** The error codes that a visitor need not tell apart, under the name of the sentence that they share. */
const sharedCodes = {
  siteFault: [
    'missing_endpoint',
    'invalid_endpoint',
    'invalid_option',
    'not_found',
    'origin_not_allowed',
    'unknown_model',
    'upstream_not_found',
    'upstream_misconfigured',
    'invalid_response',
    'invalid_request',
    'invalid_json',
    'method_not_allowed',
    'body_already_read',
  ],
  connectionLost: ['stream_interrupted', 'upstream_interrupted', 'abandoned'],
  unavailable: [
    'model_error',
    'proxy_error',
    'upstream_failed',
    'upstream_unreachable',
    'limits_unavailable',
    'shutting_down',
    'store_unavailable',
  ],
  busy: ['too_many_uploads', 'rate_limited', 'upstream_rate_limited', 'too_many_streams'],
  noCredit: ['upstream_quota_exceeded', 'insufficient_quota'],
  tooLong: ['body_too_large', 'context_length_exceeded'],
  noPlan: ['invalid_plan', 'no_valid_plan'],
} as const;

type SharedSentence = keyof typeof sharedCodes;

/** Gives each sentence to all the error codes that share it. */
export function sharedErrors(sentences: Record<SharedSentence, string>) {
  const entries = Object.entries(sharedCodes).flatMap(([name, codes]) =>
    codes.map((code) => [code, sentences[name as SharedSentence]]),
  );
  return Object.fromEntries(entries) as Record<(typeof sharedCodes)[SharedSentence][number], string>;
}
