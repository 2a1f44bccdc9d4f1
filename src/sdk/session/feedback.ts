import type { Rating } from '../api/session-state.js';
import { AgentError } from '../base/errors.js';
import type { Draft } from '../format/events.js';
import type { Conversation } from '../kernel/fold/conversation.js';

// What a visitor tells the site about a conversation. No prompt is built from any of it.

export const maxCommentCharacters = 2000;

/** Gives a comment without the space around it, or nothing for a blank one. */
export function readComment(comment: unknown = ''): string | undefined {
  if (typeof comment === 'string' && comment.length <= maxCommentCharacters)
    return comment.trim() || undefined;
  throw new AgentError('invalid_comment', `A comment is text of at most ${maxCommentCharacters} characters.`);
}

export function ratingEvents(run: string, rating?: Rating, comment?: string): Draft[] {
  if (![undefined, 'up', 'down'].includes(rating))
    throw new AgentError('invalid_rating', "A rating is 'up' or 'down'. Leave it out to take one back.");
  if (comment && !rating)
    throw new AgentError(
      'invalid_comment',
      'A comment needs a rating. For one without, call session.report.',
    );
  return [{ type: 'rated', run, rating, comment }];
}

/** A report that only repeats the last is not stored again, so a retry after a lost acknowledgement is safe. */
export function reportEvents({ reports, runs }: Conversation, comment?: string): Draft[] {
  const last = reports.at(-1);
  const isRepeat = last && last.comment === comment && last.runId === runs.at(-1)?.id;
  return isRepeat ? [] : [{ type: 'reported', comment }];
}
