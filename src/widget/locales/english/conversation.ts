import type { FileLimits } from '../../attachments/limits.js';

const count = (number: number) => number.toLocaleString('en');

/** Messages, the composer and the history. */
export const conversation = {
  placeholder: 'Ask anything…',
  welcome: 'How can I help?',
  welcomeDetail: 'Ask a question or give me a task. You will see each step as it happens.',
  newChat: 'New chat',
  conversation: 'Conversation',
  message: 'Message',
  send: 'Send',
  stop: 'Stop',
  retry: 'Retry',
  latest: 'Jump to latest',
  youSaid: 'You said:',
  otherAgent: (title: string) => `Another agent asked for: ${title}`,
  continue: 'Continue',
  copy: 'Copy',
  copied: 'Copied',
  copyFailed: 'Could not copy',
  news: {
    completed: 'An earlier request has its answer',
    unfinished: 'An earlier request did not finish',
    asks: 'An earlier request needs your answer',
  },
  aboutEarlier: (input: string) => `About your earlier request, “${input.slice(0, 100)}”:`,

  working: 'Working…',
  thinking: 'Thinking…',
  checking: 'Checking this answer…',
  cost(amount: number, currency: string) {
    const digits =
      amount > 0 && amount < 0.1 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 2 };
    // `Intl` throws on anything but a three-letter code, and an owner may count in credits.
    return /^[a-z]{3}$/i.test(currency)
      ? `Cost: ${amount.toLocaleString('en', { style: 'currency', currency, ...digits })}`
      : `Cost: ${amount.toLocaleString('en', digits)} ${currency}`;
  },
  queued: 'Queued. This starts when the current request ends.',
  offline: 'You are offline. This carries on when the connection is back.',
  retrying: (seconds: number) => (seconds > 0 ? `Trying again in ${seconds} s…` : 'Trying again…'),

  answerPlaceholder: 'Your answer…',
  stopped: {
    stopped_by_user: 'You stopped this request.',
    superseded: 'Set aside for your next message.',
    withdrawn: 'The other agent withdrew this request.',
    discarded: 'You discarded this request.',
    other: 'This request was stopped.',
  },
  limited: 'This request reached its limit before it finished.',

  cancel: 'Cancel',
  andMore: (more: number) => `And ${count(more)} more.`,
  copyMessage: 'Copy message',
  copyAnswer: 'Copy answer',
  goodAnswer: 'Good answer',
  badAnswer: 'Bad answer',
  regenerate: 'Regenerate',
  edit: 'Edit message',
  editField: 'Your new wording',
  editEffect: (later: number) =>
    `This replaces the answer${later ? ` and ${later === 1 ? 'your next message' : `your ${count(later)} later messages`}` : ''}. Nothing that was done is undone.`,
  resend: 'Send again',
  earlierWrites: 'Already done for an earlier version of this request:',
  earlierWritesDetail: 'Nothing was undone. You will be asked before anything is done twice.',
  mayHaveHappened: (title: string) => `${title} (may have happened)`,

  history: 'History',
  noHistory: 'Your conversations will appear here.',
  historyFailed: 'The history could not be loaded. Check your connection, then reload the page.',
  showOlder: 'Show older',
  renameChat: (title: string) => `Rename “${title}”`,
  deleteChat: (title: string) => `Delete “${title}”`,
  chatDeleted: 'Conversation deleted.',
  historyForms: {
    rename: { question: 'Conversation name', confirm: 'Save' },
    delete: { question: 'Delete this conversation? You cannot get it back.', confirm: 'Delete' },
    open: {
      question: 'Opening this stops the unfinished request in your current conversation.',
      confirm: 'Stop and open',
    },
  },

  attach: 'Attach files',
  attachments: 'Attachments',
  attached: (names: readonly string[]) => `Attached: ${names.join(', ')}`,
  removeFile: (name: string) => `Remove ${name}`,
  readingFiles: 'Reading files…',
  dropFiles: 'Drop files to attach them',
  filesNotSaved: 'This browser cannot save the attachments. Send them before you leave this page.',
  fileLimits(kinds: readonly string[], { files, imageMegabytes, textCharacters }: FileLimits) {
    const images = kinds.includes('image') && `images up to ${imageMegabytes} MB each`;
    const text = kinds.includes('text') && `text up to ${count(textCharacters)} characters in all`;
    return `Up to ${files} files: ${[images, text].filter(Boolean).join(', ')}.`;
  },
  fileNotes: {
    tooMany: (name: string, { files }: FileLimits) =>
      `“${name}” was left out. A message can have ${files} files.`,
    textTooLong: (name: string, { textCharacters }: FileLimits) =>
      `“${name}” is too long. A message’s files can hold ${count(textCharacters)} characters in all.`,
    imageTooLarge: (name: string, { imageMegabytes }: FileLimits) =>
      `“${name}” is too large. An image can be up to ${imageMegabytes} MB.`,
    empty: (name: string) => `“${name}” is empty.`,
    folder: (name: string) => `“${name}” is a folder. Attach the files inside it.`,
    svg: (name: string) => `“${name}” is an SVG drawing, which cannot be attached.`,
    onlyText: (name: string) => `“${name}” is an image. Only text files can be attached here.`,
    onlyImages: (name: string) => `“${name}” is not an image. Only images can be attached here.`,
    notText: (name: string) => `“${name}” is not plain text. Save it as UTF-8 text or CSV, then attach that.`,
    badImage: (name: string) => `“${name}” could not be opened as an image. Try a PNG or JPEG copy.`,
    unreadable: (name: string) => `“${name}” could not be read. Try attaching it again.`,
    guessedEncoding: (name: string, { encoding }: { encoding: string }) =>
      `“${name}” was attached, read as ${encoding}. If its words come out wrong, save it as UTF-8.`,
  },
};
