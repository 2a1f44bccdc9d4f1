const siteFault = 'The assistant is not set up correctly on this site. Please tell the site’s owner.';
const connectionLost = 'The connection was lost before the answer was complete.';
const unavailable = 'The assistant is unavailable at the moment.';
const busy = 'The assistant has too many requests at the moment.';
const noCredit = 'The site has used up its allowance for the assistant. Please tell the site’s owner.';
const tooLong = 'This conversation has grown too long. Start a new chat to carry on.';
const noPlan = 'The assistant could not work out a sound plan for this. Try asking in another way.';
const damaged = 'Part of this conversation could not be read. Start a new chat to carry on.';

/** The frame of the panel, and faults. */
export const shell = {
  heading: 'Assistant',
  openPanel: (heading: string) => `Open ${heading}`,
  close: 'Close',
  back: 'Back',
  show: 'Show',
  dismiss: 'Dismiss',
  caution: 'Caution:',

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
    upstream_quota_exceeded: noCredit,
    invalid_response: siteFault,
    invalid_request: siteFault,
    invalid_json: siteFault,
    method_not_allowed: siteFault,
    body_already_read: siteFault,
    limits_unavailable: unavailable,
    shutting_down: unavailable,
    too_many_streams: busy,
    abandoned: connectionLost,
    insufficient_quota: noCredit,
    budget_exceeded: 'The assistant’s usage limit has been reached for now. Please come back later.',
    auth_unavailable: 'Your sign-in could not be checked at the moment.',
    headers_failed: 'Your sign-in could not be confirmed. Reload the page, or sign in again.',
    body_too_deep: 'This request is too complex for the assistant. Start a new chat to carry on.',
    content_filter: 'The AI model’s content filter stopped this answer. Try asking in another way.',
    malformed_tool_call: 'The assistant could not start an action that it needed.',
    body_too_large: tooLong,
    context_length_exceeded: tooLong,
    empty_reply: 'The assistant gave no answer.',
    reply_too_large: 'The assistant’s answer was too long to show.',
    invalid_plan: noPlan,
    no_valid_plan: noPlan,
    approver_failed: 'The request for approval could not be sent.',
    message_too_long: 'That message is too long to send. Shorten it and send it again.',
    attachments_too_large: 'Those files are too much for one message. Remove some and send it again.',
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
