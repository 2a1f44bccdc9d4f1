/** Plans, steps and the cards that ask the visitor. */
export const progress = {
  needsAnswer: 'Needs your answer',
  newAnswer: 'New answer',
  /** The one line that says what is happening now. */
  activity: {
    step(positions: readonly number[], total: number, words: string) {
      const [first = 1] = positions;
      const isRange = positions.length > 1 && positions.at(-1) === first + positions.length - 1;
      const named = isRange ? `${first}–${positions.at(-1)}` : positions.join(', ');
      return `${positions.length > 1 ? 'Steps' : 'Step'} ${named} of ${total}: ${words}`;
    },
    together: (titles: readonly string[]) =>
      titles.length > 2 ? `${titles[0]} and ${titles.length - 1} more` : titles.join(' · '),
    items: (title: string, done: number, total: number) => `${title} (${done} of ${total})`,
    planning: 'Making a plan…',
    revising: 'Changing the plan…',
    reviewing: 'Looking at the results…',
    answering: 'Writing the answer…',
    checking: 'Checking the answer…',
    retrying: 'Waiting to try again…',
    offline: 'Waiting for a connection',
    waiting: {
      approval: 'Needs your approval',
      'outside-approval': 'Waiting for an approver',
      question: 'Needs your answer',
      'plan-review': 'The plan needs your review',
      'unknown-outcome': 'Needs you to check',
      resume: 'Paused until you decide',
    },
  },
  reasoning: 'Reasoning',
  critiquePassed: 'The answer passed a review',
  critiqueFailed: 'A review found fault with a draft',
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
};
