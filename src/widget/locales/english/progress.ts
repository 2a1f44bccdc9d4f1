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
    nested: (caller: string, called: string) => `${caller} › ${called}`,
    planning: 'Making a plan…',
    revising: 'Changing the plan…',
    reviewing: 'Looking at the results…',
    answering: 'Writing the answer…',
    checking: 'Checking the answer…',
    retrying: 'Waiting to try again…',
    offline: 'Waiting for a connection',
    waiting: {
      approval: 'Needs your approval',
      'outside-approval': 'Waiting for outside approval',
      question: 'Waiting for your answer',
      'plan-review': 'The plan needs your review',
      'unknown-outcome': 'Needs you to check',
      resume: 'Paused until you decide',
    },
  },
  showProgress: 'Show this in the conversation',
  /** What a screen reader is told. */
  spoken: {
    plan: (goal: string, steps: number) => `Plan of ${steps} ${steps === 1 ? 'step' : 'steps'}: ${goal}`,
    revision: (steps: number) => `The plan changed. It now has ${steps} ${steps === 1 ? 'step' : 'steps'}.`,
    outcome: (title: string, status: string) => `${title}. ${status}.`,
    card: (kind: string, headline: string) => `${kind}: ${headline}`,
  },
  reasoning: 'Reasoning',
  critiquePassed: 'The answer passed a review',
  critiqueFailed: 'A review found fault with a draft',
  plan: 'Plan',
  planPrefix: 'Plan:',
  revision: (revision: number): string => (revision > 1 ? 'Plan changed again' : 'Plan changed'),
  progress: (done: number, total: number) => `${done} of ${total} done`,
  count: (done: number, total: number) => `${done} of ${total}`,
  item: (position: number) => `Item ${position}`,
  attempt: (attempt: number) => `Attempt ${attempt}`,
  failedItems: (count: number) => `${count} failed`,
  innerCalls: (count: number) => `${count} ${count === 1 ? 'action' : 'actions'}`,
  doneBy: (title: string) => `Done by “${title}”`,
  /** `title` is left out where the row's own title says it. */
  subAgent: (title?: string) => (title ? `Sub-agent: ${title}` : 'Sub-agent'),
  fromSubAgent: (title: string) => `From the sub-agent “${title}”`,
  background: 'In the background',
  parallel: 'In parallel',
  after: (positions: readonly number[]) => `after ${positions.join(', ')}`,
  /** In place of a plan's `{{s1.total}}`. */
  references: {
    step: (position: number) => `result of step ${position}`,
    item: 'each item',
    earlier: 'an earlier result',
    field: (source: string, field: string) => `${source} (${field})`,
    inText: (words: string) => `‹${words}›`,
  },
  rawData: 'Raw data',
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
    cancelled: 'Cancelled',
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
  blockedBy: (title: string) => `This was not run, because “${title}” did not succeed.`,
  mayHaveHappened: (cause: string) => `${cause} It may still have gone through.`,
  /** By a fault's code, in place of its message, which is written for the model or the owner. */
  callNotes: {
    confirmed_by_user: 'You confirmed that this happened.',
    skipped_by_user: 'This may have happened. You chose not to run it again.',
    approval_expired: 'This was not approved in time, so it was not run.',
    awaiting_approval: 'This is already waiting for approval, so it was not asked for again.',
    removed_by_user: 'You took this out of the plan.',
    changes_requested: 'You asked for changes to the plan.',
    plan_required: 'The assistant was asked to make a plan first.',
    invalid_plan: 'The assistant’s plan had a mistake, so none of it was run.',
    already_done: 'This was already done, so it was not run again.',
    not_run: 'The request ended before this could run.',
    cut_short: 'The request ended before this finished.',
    cancelled: 'The assistant no longer needed this.',
    sub_agent_ended: 'The sub-agent ended before this was done.',
    sub_agent_timeout: 'The sub-agent ran out of time.',
    tool_error: 'The site could not do this.',
    tool_busy: 'The site was too busy to do this.',
    tool_threw: 'Something went wrong on the site.',
    tool_timeout: 'The site took too long to answer.',
    tool_unavailable: 'This is not available right now.',
    too_many_restarts: 'This was interrupted too often, so it was not tried again.',
    invalid_arguments: 'The assistant got the details wrong, so this was not run.',
    invalid_result: 'The site’s reply could not be read in full.',
    unresolved_reference: 'An earlier step did not give what this one needs.',
    unsourced_value: 'The assistant used a detail that neither you nor the site gave, so this was not run.',
    wrong_order: 'The assistant had the steps in the wrong order, so this was not run.',
    used_after_delete: 'This would clash with a deletion, so it was not run.',
    not_permitted: 'You do not have permission to do this.',
    rule_denied: 'This site does not allow this.',
    rate_limited: 'This has been used too often. Try again later.',
    no_approver: 'This needs someone else’s approval, and nobody can be asked.',
    check_failed: 'The site could not check this first, so it was not run.',
    over_limit: 'This needed more work than one request allows.',
    other: 'This could not be done.',
  },
  /** The agent's built-in cautions. An owner's own are shown as they were written. */
  cautions: {
    irreversible: 'This cannot be undone.',
    'bulk-delete': 'This deletes many things at once.',
    money: 'This moves money.',
    outbound: 'This sends data outside this site.',
    repeat: 'This was already done for an earlier version of your message, and was not undone.',
    general: (title: string) => `Take care with “${title}”.`,
  },
  /** How the answer of a run that reached a limit begins. */
  limitReasons: {
    limit_run_timeout: 'I could not finish this request, because it took too long.',
    limit_rounds: 'I could not finish this request, though I tried several ways.',
    limit_identical_calls: 'I could not finish this request, because I kept repeating the same action.',
    other: 'I could not finish this request, because it needs more work than I may do in one go.',
  },
  /** The rest of that answer. */
  summary: {
    done: 'Done so far',
    partlyDone: 'May be partly done',
    notDone: 'Not done',
    found: (title: string, gist: string) => `${title}: ${gist}`,
    more: (count: number) => `and ${count} more`,
    failedCheck: 'This answer did not pass its review, so treat it with care.',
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
  questionFrom: (asker: string) => `Question from ${asker}`,
  batch: (count: number) => `One decision covers ${count === 2 ? 'both' : `all ${count}`}.`,
  moreItems: (count: number) => `Show ${count} more`,
  fewerItems: 'Show fewer',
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
