import { count, shell } from './shell-english.js';

/** The words that load with the transcript. The rest, in `allEnglish`, come with the extras. */
export const english = {
  ...shell,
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
  workingElsewhere: 'Working on another device…',
  modelSilent: 'Still waiting for the assistant…',
  checking: 'Checking this answer…',
  cost: (amount: string) => `Cost: ${amount}`,
  queued: 'Queued. This starts when the current request ends.',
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
  reportChat: 'Report a problem',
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
    request: 'A request here is unfinished. Starting a new chat stops it, wherever it is running.',
  },
  stopAndStartNew: 'Stop and start new',
  otherChatWaits: {
    visitor: 'Another conversation needs your answer.',
    approver: 'Another conversation is waiting for approval.',
  },
  openOtherChat: 'Open it',

  /** The errors that can occur when nothing more can be fetched. The rest are in `allEnglish`. */
  errors: {
    network_error: 'The assistant could not be reached. Check your connection.',
    stream_interrupted: 'The connection was lost before the answer was complete.',
    sync_unreachable: 'That was not done, because the site could not be reached. Try again.',
    stream_stalled: 'The assistant stopped responding.',
    unauthorized: 'You need to sign in to use the assistant.',
    other: 'Something went wrong.',
  },
  notices: {
    storage_unavailable:
      'This browser is not saving the conversation. It will be lost when you leave the page.',
    sync_unreachable:
      'The site cannot be reached. Nothing is lost, and this carries on by itself when it is back.',
    session_deleted: 'That conversation was deleted.',
    user_unverified: 'Waiting for the site to answer. Nothing more will be done until it does.',
    history_not_moved: 'Some earlier conversations could not be loaded. They are kept: reload to try again.',
    cancel_pending:
      'That conversation was not deleted, because its request could not be withdrawn yet. Try again later.',
  },

  // What goes with an answer's text, values, tables and charts.
  unverifiedMark: 'not verified',
  unverifiedFigures(texts: readonly string[]) {
    const named = texts.length > 5 ? [...texts.slice(0, 4), `${texts.length - 4} more`] : texts;
    return `No source was found for ${new Intl.ListFormat('en').format(named)}.`;
  },
  answerImage: 'Image',
  loadImage: (host: string) => `Load image from ${host}`,
  imageFailed: (host: string) => `The image did not load. Open it at ${host}`,
  codeBlock: 'Code',
  copyCode: 'Copy code',
  answerTable: 'Table',
  struckOut: (text: string) => `(struck out: ${text})`,
  taskDone: 'Done',
  taskOpen: 'Not done',

  yes: 'Yes',
  no: 'No',
  none: 'None',
  empty: 'Empty',
  showAll: 'Show all',
  showMore: (left: number) => `Show more (${left} left)`,
  showTable: 'Show table',
  showChart: 'Show chart',
  noData: 'There is nothing to chart.',
  chartTypes: { line: 'Line chart', bar: 'Bar chart', pie: 'Pie chart' },

  // Plans, steps and cards.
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
    items: (title: string, done: number, total: number) => `${title} (${count(done)} of ${count(total)})`,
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
    plan: (goal: string, steps: number) =>
      steps ? `Plan of ${steps} ${steps === 1 ? 'step' : 'steps'}: ${goal}` : `Plan: ${goal}`,
    revision: (steps: number) =>
      steps
        ? `The plan changed. It now has ${steps} ${steps === 1 ? 'step' : 'steps'}.`
        : 'The plan changed.',
    outcome: (title: string, status: string) => `${title}. ${status}.`,
    card: (kind: string, headline: string) => `${kind}: ${headline}`,
    receipt: (headline: string) => `${headline}.`,
    alsoStops: (others: number) =>
      `A denial also stops ${count(others)} other ${others === 1 ? 'change' : 'changes'}.`,
  },
  reasoning: 'Reasoning',
  critiquePassed: 'The answer passed a review',
  critiqueFailed: 'A review found fault with a draft',
  plan: 'Plan',
  planPrefix: 'Plan:',
  planChanged: (revision: number): string => (revision > 1 ? 'Plan changed again' : 'Plan changed'),
  stepsDone: (done: number, total: number) => `${done} of ${total} done`,
  itemsDone: (done: number, total: number) => `${count(done)} of ${count(total)}`,
  attempt: (attempt: number) => `Attempt ${attempt}`,
  /** What a run changed. */
  receipt: 'Changes',
  /** "1 changed, 1 failed", from counts and the words of `outcomes`. */
  tally: (counts: readonly (readonly [number, string])[]) =>
    counts.map(([number, outcome]) => `${count(number)} ${outcome}`).join(', '),
  outcomes: {
    done: 'changed',
    'on-page': 'done on the page',
    'done-earlier': 'done earlier',
    undone: 'undone',
    removed: 'left out',
    unknown: 'unknown',
    failed: 'failed',
    denied: 'denied',
    'not-run': 'not run',
  },
  /** In place of `outcomes.done` for the calls of a loop, which may only read. */
  itemDone: 'done',
  innerCalls: (count: number) => `${count} ${count === 1 ? 'action' : 'actions'}`,
  /** `title` is left out where the row's own title says it. */
  subAgent: (title?: string) => (title ? `Sub-agent: ${title}` : 'Sub-agent'),
  fromSubAgent: (title: string) => `From the sub-agent “${title}”`,
  background: 'In the background',
  parallel: 'In parallel',
  code: 'Code',
  builtInTitles: { askModel: 'Think it through', askUser: 'Ask you', showChart: 'Show a chart' },
  status: {
    pending: 'Not started',
    waiting: 'Waiting for you',
    outside: 'Waiting for approval',
    running: 'Running',
    succeeded: 'Done',
    doneEarlier: 'Done earlier',
    undone: 'Undone',
    failed: 'Failed',
    denied: 'Denied',
    expired: 'Expired',
    removed: 'Removed',
    withdrawn: 'Withdrawn',
    cancelled: 'Cancelled',
    skipped: 'Not run',
    notNeeded: 'Not needed',
    unknown: 'Outcome unknown',
    abandoned: 'Abandoned',
    paused: 'Paused',
    unfinished: 'Not finished',
  },
  planWentOn: 'The plan went on without what failed.',
  planCancelled: 'You cancelled this plan.',
  /** The agent's built-in cautions. An owner's own are shown as they were written. */
  cautions: {
    irreversible: 'This cannot be undone.',
    'bulk-delete': 'This deletes many things at once.',
    money: 'This moves money.',
    outbound: 'This sends data outside this site.',
    repeat: 'This was already done for an earlier version of your message, and was not undone.',
    revised: 'This plan has already made a change with this tool. Check that this is not a repeat.',
    replaced: 'An earlier version of your message made a change like this. Check that this is not a repeat.',
    doneBefore: 'This was already done for this request. Approve only if it should be done again.',
    similarUnknown: 'A change like this one may already have happened. Check that this is not a repeat.',
    afterChanges: 'This was worked out before your changes. Check that it is still right.',
    outdated: 'This has changed since it was approved.',
    general: (title: string) => `Take care with “${title}”.`,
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
  toolCount: (title: string, calls: number) => `${title} × ${count(calls)}`,
  toolOrigin: (origin: string) => `Provided by ${origin}`,
  noUndo: 'This cannot be undone from this chat.',
  alsoStops: 'A denial also stops:',
  alsoStopsMore: (rest: number) => `And ${count(rest)} more.`,
  showRest: (rest: number) => `Show ${count(rest)} more`,
  showFewer: 'Show fewer',
  expires(milliseconds: number) {
    const seconds = Math.ceil(milliseconds / 1000);
    const [minutes, hours] = [Math.floor(seconds / 60), Math.floor(seconds / 3600)];
    if (seconds <= 0) return 'Expired';
    if (minutes < 2) return `Expires in ${seconds} s`;
    if (hours < 2) return `Expires in ${minutes} min`;
    return hours < 48 ? `Expires in ${hours} h` : `Expires in ${Math.floor(hours / 24)} days`;
  },
  answerHeld: 'Your answer will be sent when the site is back. Keep this page open.',
  allowAlways: (tool: string) => `Allow “${tool}” for this conversation`,
  denyWithReason: 'Deny with a reason…',
  denyForm: { label: 'Why not? The assistant will read this.', submit: 'Deny' },
  outsideApproval: 'Someone else has to decide this. You can go on chatting meanwhile.',
  keepTabOpen: 'It carries on only while this chat is open in a tab. Starting a new chat withdraws it.',
  suggestions: (choices: readonly string[]) => `Suggested answers: ${choices.join(', ')}.`,
  resumeQuestion: 'Carry on from here?',
  choices: {
    approve: 'Approve',
    deny: 'Deny',
    withdraw: 'Withdraw request',
    change: 'Ask for changes',
    happened: 'It happened',
    'run-again': 'Run again',
    skip: 'Skip',
    resume: 'Resume',
    discard: 'Discard',
  },
};

export type Strings = typeof english;

/** A step's title. The journal stores our own titles in English, so they are recognised by their text. */
export function wordTitle(title: string, { builtInTitles }: Strings): string {
  const names = Object.keys(english.builtInTitles) as (keyof typeof builtInTitles)[];
  const name = names.find((name) => english.builtInTitles[name] === title);
  return name ? builtInTitles[name] : title;
}

/** The table's words for a code. Codes come from servers too, so any string may be asked for. */
export function wordsFor(table: Record<string, string>, code = ''): string | undefined {
  return Object.hasOwn(table, code) ? table[code] : table.other;
}
