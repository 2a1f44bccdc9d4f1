const siteFault = 'The assistant is not set up correctly on this site. Please tell the site’s owner.';
const connectionLost = 'The connection was lost before the answer was complete.';
const unavailable = 'The assistant is unavailable at the moment.';
const busy = 'The assistant has too many requests at the moment.';
const tooLong = 'This conversation has grown too long. Start a new chat to carry on.';
const noPlan = 'The assistant could not work out a sound plan for this. Try asking in another way.';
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
  continue: 'Continue',
  back: 'Back',
  show: 'Show',
  dismiss: 'Dismiss',
  caution: 'Caution:',

  newAnswer: 'New answer',
  news: {
    completed: 'An earlier request has its answer',
    unfinished: 'An earlier request did not finish',
    asks: 'An earlier request needs your answer',
  },
  aboutEarlier: (input: string) => `About your earlier request, “${input.slice(0, 100)}”:`,

  working: 'Working…',
  thinking: 'Thinking…',
  reasoning: 'Reasoning',
  checking: 'Checking this answer…',
  critiquePassed: 'The answer passed a review',
  critiqueFailed: 'A review found fault with a draft',
  unverified: 'not verified',
  unsupported(figures: readonly { text: string }[]) {
    const texts = [...new Set(figures.map(({ text }) => text))];
    const named = texts.length > 5 ? [...texts.slice(0, 4), `${texts.length - 4} more`] : texts;
    return `No source was found for ${new Intl.ListFormat('en').format(named)}.`;
  },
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

  plan: 'Plan',
  progress: (done: number, total: number) => `${done} of ${total} done`,
  count: (done: number, total: number) => `${done} of ${total}`,
  item: (position: number) => `Item ${position}`,
  attempt: (attempt: number) => `Attempt ${attempt}`,
  optional: 'Optional',
  tool: 'Tool',
  input: 'Input',
  plannedInput: 'Planned input',
  instruction: 'Instruction',
  result: 'Result',
  status: {
    pending: 'Not started',
    waiting: 'Waiting for you',
    outside: 'Waiting for approval',
    running: 'Running',
    succeeded: 'Done',
    failed: 'Failed',
    denied: 'Denied',
    expired: 'Expired',
    removed: 'Removed',
    withdrawn: 'Withdrawn',
    skipped: 'Not run',
    unknown: 'Outcome unknown',
    abandoned: 'Abandoned',
    paused: 'Paused',
  },
  refusals: {
    user: (reason?: string) => (reason ? `You declined this: ${reason}` : 'You declined this.'),
    approver: (reason?: string) =>
      reason ? `The approver declined this: ${reason}` : 'The approver declined this.',
    withdrawn: () => 'You withdrew this request.',
  },
  planCancelled: 'You cancelled this plan.',
  /** In place of the agent's notes on a call, which speak to the model about "the user". */
  callNotes: {
    confirmed_by_user: 'You confirmed that this happened.',
    skipped_by_user: 'This may have happened. You chose not to run it again.',
    approval_expired: 'This was not approved in time, so it was not run.',
    awaiting_approval: 'This is already waiting for approval, so it was not asked for again.',
    removed_by_user: 'You took this out of the plan.',
    changes_requested: 'You asked for changes to the plan.',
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
  batch: (count: number) => `One decision covers ${count === 2 ? 'both' : `all ${count}`}.`,
  expires(milliseconds: number) {
    const seconds = Math.ceil(milliseconds / 1000);
    const [minutes, hours] = [Math.floor(seconds / 60), Math.floor(seconds / 3600)];
    if (seconds <= 0) return 'Expired';
    if (minutes < 2) return `Expires in ${seconds} s`;
    if (hours < 2) return `Expires in ${minutes} min`;
    return hours < 48 ? `Expires in ${hours} h` : `Expires in ${Math.floor(hours / 24)} days`;
  },
  allowAlways: (tool: string) => `Allow “${tool}” for this conversation`,
  denyWithReason: 'Deny with a reason…',
  denyForm: { label: 'Why not? The assistant will read this.', submit: 'Deny' },
  outsideApproval: 'Someone else has to decide this. You can go on chatting meanwhile.',
  keepOpen: 'It carries on only while this chat is open in a tab. Starting a new chat withdraws it.',
  orType: 'Or type your own answer below.',
  typeAnswer: 'Type your answer below.',
  answerPlaceholder: 'Your answer…',
  suggestions: (choices: readonly string[]) => `Suggested answers: ${choices.join(', ')}.`,
  youAnswered: 'You answered:',
  notAnswered: 'Not answered.',
  reviewHint: 'Untick any step that you do not want.',
  removalHint: 'Steps that need an unticked step will not run either.',
  detailsOf: (title: string) => `Details of ${title}`,
  startPlan: 'Start',
  cancelPlan: 'Cancel',
  changeForm: { label: 'What should change?', submit: 'Send changes' },
  leaveOut: (titles: readonly string[]) => `Leave out: ${titles.join('; ')}.`,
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
  limited: 'This request reached its limit before it finished.',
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
    invalid_plan: noPlan,
    no_valid_plan: noPlan,
    approver_failed: 'The request for approval could not be sent.',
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
