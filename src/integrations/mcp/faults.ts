import { parseJson } from '../../sdk/base/json.js';
import { refusingStatuses } from '../shared/read-reply.js';

/** A failed request to the server. Its message completes a sentence that starts with the server's name. */
export class ServerFault extends Error {
  constructor(
    message: string,
    /** `refused`: the request was turned away, or never sent, so no tool ran. `reported`: the server says it failed. */
    readonly kind: 'refused' | 'reported' | 'unknown' = 'unknown',
    readonly status?: number,
  ) {
    super(message);
  }
}

/** Stands in for the answer to a request whose stream ended without one. */
export const lostAnswer = {
  code: -1,
  message: 'closed the connection before it answered',
  data: 'agent-chat/lost',
};

const headerMismatch = -32020;
/**
 * A header mismatch and an unsupported revision. Every other code can come from a tool that has done part of its
 * work: Python's `ctx.elicit()` raises -32600, and a missing capability (-32021) shows only when the tool asks for it.
 */
const refusingCodes = [headerMismatch, -32022];
/** Servers send a tool's own error under these statuses too. */
const statusesOfErrors = [400, 404];

const hints: Record<number, string> = {
  401: ': it did not accept the credentials',
  403: ': access is denied',
  404: ': the address is wrong, or the session has ended',
  429: ': too many requests',
};

const kindOf = (code: number) => (refusingCodes.includes(code) ? 'refused' : 'reported');

/** Reads what the client library threw. The body of an HTTP error is left out, as it may be anything. */
export function faultOf(error: unknown, hide = (words: string) => words): ServerFault {
  if (error instanceof ServerFault) return error;
  const { code, data, message, cause, name } = Object(error);
  if (typeof code === 'number' && name !== 'AbortError' && name !== 'TimeoutError') {
    if (code === lostAnswer.code && data === lostAnswer.data)
      return new ServerFault(String(message).slice(0, 500));
    const words = hide(String(message)).slice(0, 500);
    return new ServerFault(`answered with error ${code}: ${words}`, kindOf(code));
  }
  const status = data?.status;
  const { id, error: stated } = Object(statusesOfErrors.includes(status) && parseJson(String(data.text)));
  // Our ids are numbers. A request that was turned away unread is answered with none, or with a made-up text.
  if (typeof id === 'number' && typeof stated?.code === 'number')
    return new ServerFault(`answered HTTP ${status}, with error ${stated.code}`, kindOf(stated.code), status);
  if (typeof status === 'number') {
    const words =
      status < 400
        ? 'redirected the request. Use the final address'
        : `answered HTTP ${status}${hints[status] ?? ''}`;
    return new ServerFault(words, refusingStatuses.includes(status) ? 'refused' : 'unknown', status);
  }
  if (code === 'REQUEST_TIMEOUT' || name === 'TimeoutError') return new ServerFault('did not answer in time');
  if (code === 'CONNECTION_CLOSED' || name === 'TypeError') return new ServerFault(lostAnswer.message);
  if (cause ?? data?.cause) return faultOf(cause ?? data.cause, hide);
  if (/protocol version/i.test(message))
    return new ServerFault('speaks no revision of MCP that this client does');
  return new ServerFault('sent something that is not a valid MCP answer');
}

export function isHeaderMismatch(error: unknown): boolean {
  const { code, data } = Object(error);
  return (data?.status === 400 ? Object(parseJson(String(data.text))).error?.code : code) === headerMismatch;
}

export const describeFault = (origin: string, { message }: ServerFault): string =>
  `The MCP server at ${origin} ${message.replace(/\.$/, '')}.`;
