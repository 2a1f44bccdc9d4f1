const siteFault = 'The assistant is not set up correctly on this site. Please tell the site’s owner.';
const connectionLost = 'The connection was lost before the answer was complete.';
const unavailable = 'The assistant is unavailable at the moment.';
const busy = 'The assistant has too many requests at the moment.';
const tooLong = 'This conversation has grown too long. Start a new chat to carry on.';
const damaged = 'Part of this conversation could not be read. Start a new chat to carry on.';

/** Everything that a visitor reads or hears. */
export const english = {
  heading: 'Assistant',
  placeholder: 'Ask anything…',
  welcome: 'How can I help?',
  welcomeDetail: 'Ask a question or give me a task. You will see each step as it happens.',
  openPanel: (heading: string) => `Open ${heading}`,
  close: 'Close',
  newChat: 'New chat',
  conversation: 'Conversation',
  message: 'Message',
  send: 'Send',
  stop: 'Stop',
  retry: 'Retry',
  latest: 'Jump to latest',
  needsAnswer: 'Needs your answer',
  youSaid: 'You said:',

  working: 'Working…',
  thinking: 'Thinking…',
  reasoning: 'Reasoning',
  queued: 'Queued. This starts when the current request ends.',
  offline: 'You are offline. This carries on when the connection is back.',
  retrying: (seconds: number) => (seconds > 0 ? `Trying again in ${seconds} s…` : 'Trying again…'),

  plan: 'Plan',
  progress: (done: number, total: number) => `${done} of ${total} done`,
  count: (done: number, total: number) => `${done} of ${total}`,
  item: (position: number) => `Item ${position}`,
  attempt: (attempt: number) => `Attempt ${attempt}`,
  optional: 'Optional',
  input: 'Input',
  plannedInput: 'Planned input',
  instruction: 'Instruction',
  result: 'Result',
  status: {
    pending: 'Not started',
    waiting: 'Waiting for you',
    running: 'Running',
    succeeded: 'Done',
    failed: 'Failed',
    denied: 'Denied',
    skipped: 'Not run',
    unknown: 'Outcome unknown',
    abandoned: 'Abandoned',
    paused: 'Paused',
  },
  /** In place of the agent's notes on a call, which speak to the model about "the user". */
  callNotes: {
    denied: 'You declined this.',
    confirmed_by_user: 'You confirmed that this happened.',
    skipped_by_user: 'This may have happened. You chose not to run it again.',
    plan_required: 'The assistant was asked to make a plan first.',
    invalid_plan: 'The assistant’s plan had a mistake, so none of it was run.',
  },
  duration(milliseconds: number) {
    const seconds = Math.round(milliseconds / 1000);
    if (milliseconds < 1000) return `${Math.round(milliseconds)} ms`;
    if (seconds < 10) return `${(milliseconds / 1000).toFixed(1)} s`;
    return seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  },

  yes: 'Yes',
  no: 'No',
  none: 'None',
  empty: 'Empty',
  showAll: 'Show all',
  image: (description: string, host: string) => `${description || 'Image'} (opens ${host})`,

  cards: {
    approval: 'Approval needed',
    'outside-approval': 'Sent for approval',
    question: 'Question',
    'plan-review': 'Review the plan',
    'unknown-outcome': 'Did this happen?',
    resume: 'Unfinished request',
  },
  unknownOutcome:
    'This was started, but its outcome was not recorded. Check before you run it again, or it may happen twice.',
  resumeQuestion: 'Carry on from here?',
  resumeReasons: {
    old: 'This was left unfinished a while ago. Finished steps will not run again.',
    imported: 'This was imported unfinished. Finished steps will not run again.',
    orphaned: 'This was running in a tab that has closed, and this page may not be able to do all of it.',
  },
  choices: {
    approve: 'Approve',
    'approve-always': 'Allow for this conversation',
    deny: 'Deny',
    cancel: 'Withdraw request',
    change: 'Ask for changes',
    happened: 'It happened',
    'run-again': 'Run again',
    skip: 'Skip',
    resume: 'Resume',
    discard: 'Discard',
  },

  stopped: {
    stopped_by_user: 'You stopped this request.',
    superseded: 'Set aside for your next message.',
    discarded: 'You discarded this request.',
    other: 'This request was stopped.',
  },
  limited: 'This request reached its limit before it finished. Send a message to carry on.',
  errors: {
    missing_endpoint: siteFault,
    invalid_endpoint: siteFault,
    invalid_option: siteFault,
    not_found: siteFault,
    origin_not_allowed: siteFault,
    unknown_model: siteFault,
    upstream_not_found: siteFault,
    upstream_auth_failed: 'The site’s key for the AI model was refused. Please tell the site’s owner.',
    network_error: 'The assistant could not be reached. Check your connection.',
    stream_interrupted: connectionLost,
    stream_stalled: 'The assistant stopped responding.',
    unauthorized: 'You need to sign in to use the assistant.',
    forbidden: 'You do not have access to the assistant here.',
    rate_limited: busy,
    upstream_rate_limited: busy,
    model_error: unavailable,
    proxy_error: unavailable,
    upstream_failed: unavailable,
    upstream_unreachable: unavailable,
    upstream_timeout: 'The assistant took too long to answer.',
    upstream_interrupted: connectionLost,
    upstream_rejected: 'The AI model would not take this request.',
    upstream_quota_exceeded:
      'The site has used up its allowance for the assistant. Please tell the site’s owner.',
    body_too_large: tooLong,
    context_length_exceeded: tooLong,
    empty_reply: 'The assistant gave no answer.',
    reply_too_large: 'The assistant’s answer was too long to show.',
    invalid_plan: 'The assistant could not work out a plan. Try asking in another way.',
    message_too_long: 'That message is too long to send. Shorten it and send it again.',
    storage_failed: 'Progress could not be saved in this browser. Free some space, then try again.',
    damaged_record: damaged,
    newer_format: 'This conversation was saved by a newer version. Reload the page, or start a new chat.',
    other: 'Something went wrong.',
  },
  notices: {
    storage_unavailable:
      'This browser is not saving the conversation. It will be lost when you leave the page.',
    session_deleted: 'That conversation was deleted.',
  },
};

export type Strings = typeof english;

/** The table's words for a code. Codes come from servers too, so any string may be asked for. */
export function wordsFor(table: Record<string, string>, code = ''): string | undefined {
  return Object.hasOwn(table, code) ? table[code] : table.other;
}
