/** The frame of the panel, and faults. */
export const shell = {
  heading: 'Assistant',
  openPanel: (heading: string) => `Open ${heading}`,
  close: 'Close',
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

  loadFailed:
    'Part of this chat could not be loaded. Check your connection and try again, or reload the page.',
  /** Those that come when nothing more can be fetched. The rest are in `faults`. */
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
