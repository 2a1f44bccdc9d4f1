import { count } from '../shell-english.js';

/** The words of the comment on a bad answer, and of the report of a conversation. */
export const feedback = {
  comment: {
    label: 'What was wrong? (optional)',
    submit: 'Send comment',
    skip: 'No, thanks',
    sent: 'Thank you. Your comment was sent.',
  },
  report: {
    label: 'What went wrong? (optional)',
    labelAgain: 'You have already reported this conversation. Is there anything to add?',
    submit: 'Send report',
    sent: 'Thank you. Your report was sent.',
  },
  readers:
    'This site’s team can read what you write here, and the whole conversation. The assistant does not see your comment.',
  sending: 'Sending…',
  /** In place of `sent` where the page takes it from here, and no server has confirmed it. */
  passedOn: 'Thank you. This was passed on to the site.',
  held: 'Not sent yet, because the site cannot be reached. It will be sent when the site is back. Keep this page open.',
  tooLong: (most: number) => `This is too long. Shorten it to ${count(most)} characters.`,
  /** By a fault's code. */
  notSent: {
    session_full:
      'This was not sent, because the conversation is full. Start a new chat, and report it there.',
    user_storage_full:
      'This was not sent, because your storage is full. Delete a conversation in History, then try again.',
    other: 'This was not sent. Try again in a moment.',
  },
};
