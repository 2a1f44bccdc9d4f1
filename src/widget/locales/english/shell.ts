/** The frame of the panel, and faults. */
export const shell = {
  heading: 'Assistant',
  openPanel: (heading: string) => `Open ${heading}`,
  close: 'Close',
  back: 'Back',
  cautionPrefix: 'Caution:',

  loadFailed:
    'Part of this chat could not be loaded. Check your connection and try again, or reload the page.',
  /** Those that come when nothing more can be fetched. The rest are in `faults`. */
  errors: {
    network_error: 'The assistant could not be reached. Check your connection.',
    stream_interrupted: 'The connection was lost before the answer was complete.',
    stream_stalled: 'The assistant stopped responding.',
    other: 'Something went wrong.',
  },
  notices: {
    storage_unavailable:
      'This browser is not saving the conversation. It will be lost when you leave the page.',
    session_deleted: 'That conversation was deleted.',
  },
};
