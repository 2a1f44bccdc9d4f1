import type { FileLimits } from '../../composer/attachments/limits.js';
import { count } from './shell.js';

/** The history, earlier requests, sources and files. */
export const records = {
  news: {
    completed: 'An earlier request has its answer',
    unfinished: 'An earlier request did not finish',
    asks: 'An earlier request needs your answer',
  },
  show: 'Show',
  dismiss: 'Dismiss',
  andMore: (more: number) => `And ${count(more)} more.`,
  earlierWrites: 'Already done for an earlier version of this request:',
  earlierWritesDetail: 'Nothing was undone. You will be asked before anything is done twice.',
  uncertainWrite: (title: string) => `${title} (may have happened)`,
  noHistory: 'Your conversations will appear here.',
  showOlder: 'Show older',
  renameChat: (title: string) => `Rename “${title}”`,
  deleteChat: (title: string) => `Delete “${title}”`,
  chatDeleted: 'Conversation deleted.',
  chatActivity: {
    visitor: 'Needs your answer',
    approver: 'Waiting for approval',
    working: 'Unfinished',
    cancelling: 'Withdrawing a request',
  },
  unclaimedChats: 'Saved in this browser without a name',
  unclaimedChat: 'Earlier conversation',
  historyForms: {
    claim: {
      label: 'This may be someone else’s. Add it to your conversations only if it is yours.',
      submit: 'It is mine',
    },
    withdraw: {
      label:
        'A request here is waiting for someone’s approval. Withdraw it and delete this conversation? You cannot get it back.',
      submit: 'Withdraw and delete',
    },
    stop: {
      label: 'A request here is unfinished. Stop it and delete this conversation? You cannot get it back.',
      submit: 'Stop and delete',
    },
    rename: { label: 'Conversation name', submit: 'Save' },
    delete: { label: 'Delete this conversation? You cannot get it back.', submit: 'Delete' },
    open: {
      label: 'Opening this stops the unfinished request in your current conversation.',
      submit: 'Stop and open',
    },
  },
  sources: 'Sources',
  sourceExcerpt: (title: string) => `Excerpt from ${title}`,
  attachments: 'Attachments',
  removeFile: (name: string) => `Remove ${name}`,
  dropFiles: 'Drop files to attach them',
  filesNotSaved: 'This browser cannot save the attachments. Send them before you leave this page.',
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
