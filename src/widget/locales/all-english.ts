import { batch } from './english/batch.js';
import { documents } from './english/documents.js';
import { feedback } from './english/feedback.js';
import { tables } from './english/tables.js';
import { tasks } from './english/tasks.js';
import { undo } from './english/undo.js';
import { english } from './english.js';
import { count, type FileLimits, type ShellStrings } from './shell-english.js';

const siteFault = 'The assistant is not set up correctly on this site. Please tell the site’s owner.';
const connectionLost = english.errors.stream_interrupted;
const unavailable = 'The assistant is unavailable at the moment.';
const busy = 'The assistant has too many requests at the moment.';
const noCredit = 'The site has used up its allowance for the assistant. Please tell the site’s owner.';
const tooLong = 'This conversation has grown too long. Start a new chat to carry on.';
const noPlan = 'The assistant could not work out a sound plan for this. Try asking in another way.';
const damaged = 'Part of this conversation could not be read. Start a new chat to carry on.';

/** Everything that a visitor reads or hears. */
export const allEnglish = {
  ...english,
  ...{ batch, documents, feedback, tables, tasks, undo },
  errors: {
    ...english.errors,
    missing_endpoint: siteFault,
    invalid_endpoint: siteFault,
    invalid_option: siteFault,
    not_found: siteFault,
    origin_not_allowed: siteFault,
    unknown_model: siteFault,
    upstream_not_found: siteFault,
    upstream_misconfigured: siteFault,
    upstream_auth_failed: 'The site’s key for the AI model was refused. Please tell the site’s owner.',
    user_changed: 'Someone else has signed in, so this did not go on.',
    too_many_uploads: busy,
    upload_too_slow: 'Your message took too long to send. Check your connection and try again.',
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
    upstream_quota_exceeded: noCredit,
    invalid_response: siteFault,
    invalid_request: siteFault,
    invalid_json: siteFault,
    method_not_allowed: siteFault,
    body_already_read: siteFault,
    limits_unavailable: unavailable,
    shutting_down: unavailable,
    store_unavailable: unavailable,
    too_many_streams: busy,
    abandoned: connectionLost,
    insufficient_quota: noCredit,
    budget_exceeded: 'The assistant’s usage limit has been reached for now. Please come back later.',
    auth_unavailable: 'The site cannot check sign-ins at the moment. Please try again later.',
    sign_in_not_accepted:
      'The assistant is not working with this site’s sign-in. Please tell the site’s owner.',
    headers_failed: 'Your sign-in could not be confirmed. Reload the page, or sign in again.',
    body_too_deep: 'This request is too complex for the assistant. Start a new chat to carry on.',
    content_filter: 'The AI model’s content filter stopped this answer. Try asking in another way.',
    malformed_tool_call: 'The assistant could not start an action that it needed.',
    body_too_large: tooLong,
    context_length_exceeded: tooLong,
    empty_reply: 'The assistant gave no answer.',
    repetitive_reply: 'The assistant kept repeating itself and was stopped. Try asking in another way.',
    reply_too_large: 'The assistant’s answer was too long to show.',
    invalid_plan: noPlan,
    no_valid_plan: noPlan,
    approver_failed: 'The request for approval could not be sent.',
    message_too_long: 'That message is too long to send. Shorten it and send it again.',
    attachments_too_large: 'Those files are too much for one message. Remove some and send it again.',
    storage_failed: 'Progress could not be saved. Try again in a moment.',
    storage_full: 'Progress could not be saved in this browser. Free some space, then try again.',
    session_full: 'This conversation is full. Start a new chat to carry on.',
    record_too_large: 'Part of this conversation is too large to save. Start a new chat to carry on.',
    user_storage_full: 'Your space for conversations is full. Delete some in History, then try again.',
    no_user: 'Sign in to use the assistant. This site keeps conversations in your account.',
    navigation_failed: 'The page that this request needs could not be opened.',
    page_not_ready: 'The page did not finish loading, so the request did not go on.',
    damaged_record: damaged,
    part_unavailable: 'Part of the assistant could not be loaded. Try again, or reload the page.',
    newer_format: 'This conversation was saved by a newer version. Reload the page, or start a new chat.',
  },
  refusals: {
    denied: (reason?: string) => (reason ? `You declined this: ${reason}` : 'You declined this.'),
    denied_by_approver: (reason?: string) =>
      reason ? `The approver declined this: ${reason}` : 'The approver declined this.',
  },
  blockedBy: (title: string) => `This was not run, because “${title}” did not succeed.`,
  atLine: (line: number) => `See line ${line} of the code.`,
  mayHaveHappened: (cause: string) => `${cause} It may still have gone through.`,
  /** By a fault's code, in place of its message, which is written for the model or the owner. */
  callNotes: {
    confirmed_by_user: 'You confirmed that this happened.',
    skipped_by_user: 'This may have happened. You chose not to run it again.',
    page_changed: 'The page had changed, so nothing was done.',
    approval_expired: 'This was not approved in time, so it was not run.',
    awaiting_approval: 'This is already waiting for approval, so it was not asked for again.',
    withdrawn: 'You withdrew this request.',
    removed_by_user: 'You took this out of the plan.',
    unticked: 'You left this out.',
    result_unticked: 'The plan stopped, because its next step needed a change that you left out.',
    changes_requested: 'You asked for changes to the plan.',
    plan_required: 'The assistant was asked to make a plan first.',
    invalid_plan: 'The assistant’s plan had a mistake, so none of it was run.',
    already_done: 'This was already done, so it was not run again.',
    not_run: 'The request or its plan ended before this could run.',
    cut_short: 'The request ended before this finished.',
    cancelled: 'This was cancelled before it finished.',
    reconciled: 'This was interrupted, but the site confirmed that it went through.',
    done_later: 'A later request made this change.',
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
    not_needed: 'The plan turned out not to need this.',
    script_error: 'The assistant’s plan had a mistake, so it stopped here.',
    script_limit: 'The plan needed too much computing, so it was stopped.',
    script_diverged: 'The plan no longer matched what had been done, so it was stopped.',
    result_lost: 'A change was made, but its result is not known, and the next step needed it.',
    reads_between_writes: 'The plan would have asked you about each item in turn, so it was stopped.',
    missing_follow_up: 'The assistant left out a step that has to follow.',
    data_too_large: 'There was too much data to work through.',
    no_such_data: 'The plan needed data that this conversation does not have.',
    invalid_table: 'The attached table could not be read.',
    plan_outdated: 'This plan was made by an earlier version of the assistant, so the rest needs a new one.',
    other: 'This could not be done.',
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
    failedCheck: 'This answer did not pass its review, so treat it with care.',
  },

  // Opened steps, and the cards other than an approval.
  itemNumber: (position: number) => `Item ${position}`,
  doneBy: (title: string) => `Done by “${title}”`,
  rawData: 'Raw data',
  tool: 'Tool',
  input: 'Input',
  plannedInput: 'Planned input',
  inputToCome: 'Any other input is worked out as the plan runs.',
  instruction: 'Instruction',
  result: 'Result',
  yourAnswer: 'Your answer',
  orType: 'Or type your own answer below.',
  typeAnswer: 'Type your answer below.',
  youAnswered: 'You answered:',
  notAnswered: 'Not answered.',
  reviewHint: 'Untick any step that you do not want.',
  repeats: 'For each item',
  noSteps: 'This plan only works something out. It uses none of the site’s tools.',
  earlierCode: (version: number) => `Earlier code, version ${version}`,
  detailsOf: (title: string) => `Details of ${title}`,
  startPlan: 'Start',
  changeForm: { label: 'What should change?', submit: 'Send changes' },
  leaveOut: (titles: readonly string[]) => `Leave out: ${titles.join('; ')}.`,
  unknownOutcome:
    'This was started, but its outcome was not recorded. Check before you run it again, or it may happen twice.',
  imageNotes: {
    tiled: (name: string, parts: number) => `“${name}” is very long, so it was attached in ${parts} parts.`,
    shrunk: (name: string) =>
      `“${name}” had to be made much smaller, so small text may be lost. If that matters, attach just the part that you need.`,
  },
  resumeReasons: {
    old: 'This was left unfinished a while ago. Finished steps will not run again.',
    imported: 'This was imported unfinished. Finished steps will not run again.',
    orphaned:
      'This was running somewhere else and was interrupted. This page may not be able to do all of it.',
  },

  // The history, earlier requests, sources and files.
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
  historyUnreachable: 'Your conversations will be listed when the site can be reached again.',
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

export type AllStrings = typeof allEnglish;

/** The words for the extras. Only English loads in stages, so an incomplete table is English. */
export function allStrings(strings: ShellStrings | AllStrings): AllStrings {
  return 'callNotes' in strings ? strings : allEnglish;
}
