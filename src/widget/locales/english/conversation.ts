import type { FileLimits } from '../../composer/attachments/limits.js';

export const count = (number: number) => number.toLocaleString('en');

/** Messages, the composer and the history. */
export const conversation = {
  placeholder: 'Ask anything…',
  welcome: 'How can I help?',
  welcomeDetail: 'Ask a question or give me a task. You will see each step as it happens.',
  newChat: 'New chat',
  conversation: 'Conversation',
  messageField: 'Message',
  send: 'Send',
  stop: 'Stop',
  retry: 'Retry',
  jumpToLatest: 'Jump to latest',
  youSaid: 'You said:',
  otherAgent: (title: string) => `Another agent asked for: ${title}`,
  continue: 'Continue',
  copy: 'Copy',
  copied: 'Copied',
  copyFailed: 'Could not copy',
  aboutEarlier: (input: string) => `About your earlier request, “${input}”:`,

  working: 'Working…',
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

  history: 'History',

  attach: 'Attach files',
  attached: (names: readonly string[]) => `Attached: ${names.join(', ')}`,
  readingFiles: 'Reading files…',
  fileLimits(kinds: readonly string[], { files, imageMegabytes, textCharacters }: FileLimits) {
    const images = kinds.includes('image') && `images up to ${imageMegabytes} MB each`;
    const text = kinds.includes('text') && `text up to ${count(textCharacters)} characters in all`;
    return `Up to ${files} files: ${[images, text].filter(Boolean).join(', ')}.`;
  },
};
