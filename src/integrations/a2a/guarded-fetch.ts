import { gaveUp, within } from '../../sdk/base/waiting.js';
import type { OwnerHeaders } from '../shared/owner-headers.js';
import { refusingStatuses } from '../shared/refusing-statuses.js';
import { bounded } from '../shared/reply-body.js';
import type { SentSecrets } from '../shared/sent-secrets.js';
import { RemoteFault } from './remote-fault.js';

const maxReplyMegabytes = 4;
const neverConnected = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN'];
/** With these the body may hold the protocol's own error, which the SDK reads. */
const protocolStatuses = [400, 404, 409];

const tooLarge = () => new RemoteFault(`sent a reply of over ${maxReplyMegabytes} MB`);

/** A `fetch` that adds the owner's headers, follows no redirect, and bounds each reply's size and silences. */
export function guardedFetch(stallMs: number, headers?: OwnerHeaders, secrets?: SentSecrets): typeof fetch {
  return async (url, init = {}) => {
    const ending = new AbortController();
    const signal = AbortSignal.any([ending.signal, ...(init.signal ? [init.signal] : [])]);
    const inTime = async <Value>(work: Promise<Value>): Promise<Value> => {
      const value = await within(work, { timeoutMs: stallMs });
      if (value !== gaveUp) return value;
      ending.abort();
      throw new RemoteFault(`did not answer within ${stallMs / 1000} s`);
    };
    const post = (whole: RequestInit): Promise<Response> =>
      inTime(
        fetch(url, { ...whole, signal, redirect: 'manual' }).catch((error) => {
          // A browser does not say whether a failed request had left.
          throw new RemoteFault('could not be reached', neverConnected.includes(error?.cause?.code));
        }),
      );

    const response = await (headers ? headers.send(init, post, { secrets }) : post(init));
    const fault = faultOfStatus(response);
    if (fault || !response.body) {
      ending.abort();
      throw fault ?? new RemoteFault('sent an empty reply');
    }

    const reader = response.body.getReader();
    const body = new ReadableStream<Uint8Array>({
      async pull(controller) {
        const { value } = await inTime(
          reader.read().catch(() => Promise.reject(new RemoteFault('broke off its reply'))),
        );
        if (value) controller.enqueue(value);
        else controller.close();
      },
      cancel: () => ending.abort(),
    });
    return bounded(new Response(body, response), maxReplyMegabytes * 2 ** 20, tooLarge);
  };
}

function faultOfStatus({ ok, status, headers }: Response): RemoteFault | undefined {
  if (ok || (protocolStatuses.includes(status) && headers.get('content-type')?.includes('json'))) return;
  if (status < 400) return new RemoteFault('answered with a redirect, which is not followed');
  const words =
    status === 401 || status === 403 ? 'did not accept the credentials' : 'answered with an error';
  return new RemoteFault(`${words} (HTTP ${status})`, refusingStatuses.includes(status), status);
}
