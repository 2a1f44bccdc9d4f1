/** A failed request. Its message follows the agent's name in a sentence: "… could not be reached". */
export class RemoteFault extends Error {
  constructor(
    message: string,
    /** The request was turned away or never left, so it can have had no effect. */
    readonly isRefusal = false,
    /** The HTTP status, or the name of the protocol's error. */
    readonly kind?: number | string,
  ) {
    super(message);
  }
}

const refusals = [
  'RequestMalformed',
  'TaskNotFound',
  'UnsupportedOperation',
  'ContentTypeNotSupported',
  'VersionNotSupported',
  'ExtensionSupportRequired',
];

/** Remote text as one bounded, quoted line, so that it cannot pass for our own words. */
export const quote = (text: string, length = 500): string =>
  JSON.stringify(text.length > length ? `${text.slice(0, length)}…` : text);

export function faultOf(error: unknown): RemoteFault {
  const { cause } = Object(error);
  const found = [error, cause].find((each) => each instanceof RemoteFault);
  if (found) return found;
  const reported = [error, cause].find((each) => typeof Object(each).toErrorInfo === 'function');
  if (!reported) return new RemoteFault('sent a reply that is not valid A2A');
  // The SDK gives JSON-RPC's "internal error" the class of a malformed request.
  const isInternal = reported.envelopeCode === -32603;
  const kind = isInternal ? undefined : refusals.find((name) => String(reported.name).includes(name));
  const words = quote(String(reported.message));
  return new RemoteFault(`${kind ? 'refused the request' : 'reported an error'}: ${words}`, !!kind, kind);
}
