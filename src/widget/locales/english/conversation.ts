import { count } from './shell.js';

/** Messages, their actions, and the panel's notices. */
export const conversation = {
  newChat: 'New chat',
  jumpToLatest: 'Jump to latest',
  youSaid: 'You said:',
  otherAgent: (title: string) => `Another agent asked for: ${title}`,
  continue: 'Continue',
  copy: 'Copy',
  copied: 'Copied',
  copyFailed: 'Could not copy',
  aboutEarlier: (input: string) => `About your earlier request, “${input}”:`,
  thinking: 'Thinking…',
  modelSilent: 'Still waiting for the assistant…',
  checking: 'Checking this answer…',
  cost: (amount: string) => `Cost: ${amount}`,
  queued: 'Queued. This starts when the current request ends.',
  offline: 'You are offline. This carries on when the connection is back.',
  retrying: (seconds: number) => (seconds > 0 ? `Trying again in ${seconds} s…` : 'Trying again…'),

  answerPlaceholder: 'Your answer…',
  stopReasons: {
    stopped_by_user: 'You stopped this request.',
    superseded: 'Set aside for your next message.',
    withdrawn: 'The other agent withdrew this request.',
    discarded: 'You discarded this request.',
    other: 'This request was stopped.',
  },
  limited: 'This request reached its limit before it finished.',
  answerCut: 'This answer was cut off. Its last words or figures may be incomplete.',
  cutHere: 'The answer broke off here, and goes on below.',
  filesShortened: (names: readonly string[]) =>
    `The assistant could not read all of ${names.map((name) => `“${name}”`).join(', ')}, so its answer may leave something out.`,

  cancel: 'Cancel',
  copyMessage: 'Copy message',
  copyAnswer: 'Copy answer',
  goodAnswer: 'Good answer',
  badAnswer: 'Bad answer',
  regenerate: 'Regenerate',
  editMessage: 'Edit message',
  editForm: {
    label: 'Your new wording',
    effect: (later: number) =>
      `This replaces the answer${later ? ` and ${later === 1 ? 'your next message' : `your ${count(later)} later messages`}` : ''}. Nothing that was done is undone.`,
    submit: 'Send again',
  },

  back: 'Back',
  cautionPrefix: 'Caution:',
  newChatStops: {
    approval: 'A request here is waiting for someone’s approval. Starting a new chat withdraws it.',
    request: 'A request here is unfinished. Starting a new chat stops it, in every tab.',
  },
  stopAndStartNew: 'Stop and start new',
  otherChatWaits: {
    visitor: 'Another conversation needs your answer.',
    approver: 'Another conversation is waiting for approval.',
  },
  openOtherChat: 'Open it',

  /** The errors that can occur when nothing more can be fetched. The rest are in `faults`. */
  errors: {
    network_error: 'The assistant could not be reached. Check your connection.',
    stream_interrupted: 'The connection was lost before the answer was complete.',
    stream_stalled: 'The assistant stopped responding.',
    unauthorized: 'You need to sign in to use the assistant.',
    other: 'Something went wrong.',
  },
  notices: {
    storage_unavailable:
      'This browser is not saving the conversation. It will be lost when you leave the page.',
    session_deleted: 'That conversation was deleted.',
    user_unverified: 'Waiting for the site to answer. Nothing more will be done until it does.',
    history_not_moved: 'Some earlier conversations could not be loaded. They are kept: reload to try again.',
    cancel_pending:
      'That conversation was not deleted, because its request could not be withdrawn yet. Try again later.',
  },
};
