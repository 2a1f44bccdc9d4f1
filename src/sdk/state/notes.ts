import type { Fault } from '../errors.js';

const note = (code: string, message: string): Fault => ({ code, message });

/** Why a call came out as it did, where the engine or a person decided. Visitors and the model read these. */
export const notes = {
  denied: (reason?: string) => note('denied', reason ? `The user declined: ${reason}` : 'The user declined.'),
  confirmed: note('confirmed_by_user', 'The user confirmed that this happened. Its result is not known.'),
  skippedByUser: note(
    'skipped_by_user',
    'An earlier attempt may have happened. The user chose not to retry.',
  ),
  alreadyDone: note('already_done', 'This was already done, so it was not run again.'),
  notRun: note('not_run', 'Not run: the request ended first.'),
  cutShort: note('cut_short', 'The request ended before this finished.'),
  blocked: (title: string) => note('blocked', `Not run, because "${title}" did not succeed.`),
};
