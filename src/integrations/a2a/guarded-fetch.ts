import type { Identity } from '../../sdk/index.js';
import type { SentSecrets } from '../shared/sent-secrets.js';
import type { Remote } from './options.js';
import { RemoteFault } from './remote-fault.js';

const maxReplyMegabytes = 4;
const neverConnected = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN'];
/** With these the body may hold the protocol's own error, which the SDK reads. */
const protocolStatuses = [400, 404, 409];

/** A `fetch` that adds the owner's headers, follows no redirect, and bounds each reply's size and silences. */
export function guardedFetch(
  { headers, requestTimeoutMs }: Remote,
  identity?: Identity,
  secrets?: SentSecrets,
): typeof fetch {
  async function headersFor(init: RequestInit, refresh: boolean): Promise<Headers> {
    try {
      const all = new Headers(typeof headers === 'function' ? await headers({ identity, refresh }) : headers);
      secrets?.note(all);
      for (const [name, value] of new Headers(init.headers)) all.set(name, value);
      return all;
    } catch {
      // The error's own words may quote a credential.
      throw new RemoteFault('was not called: the headers option threw, or gave an invalid header', true);
    }
  }

  return async (url, init = {}) => {
    const ending = new AbortController();
    const signal = AbortSignal.any([ending.signal, ...(init.signal ? [init.signal] : [])]);
    const inTime = <Value>(work: Promise<Value>): Promise<Value> =>
      new Promise((resolve, reject) => {
        const timer = setTimeout(() => {
          reject(new RemoteFault(`did not answer within ${requestTimeoutMs / 1000} s`));
          ending.abort();
        }, requestTimeoutMs);
        work.then(resolve, reject).finally(() => clearTimeout(timer));
      });
    const send = async (refresh: boolean): Promise<Response> =>
      fetch(url, { ...init, headers: await headersFor(init, refresh), signal, redirect: 'manual' }).catch(
        (error) => {
          // A browser does not say whether a failed request had left.
          throw new RemoteFault('could not be reached', neverConnected.includes(error?.cause?.code));
        },
      );

    let response = await inTime(send(false));
    if (response.status === 401 && typeof headers === 'function') {
      response.body?.cancel().catch(() => {});
      response = await inTime(send(true));
    }
    const fault = faultOfStatus(response);
    if (fault || !response.body) {
      ending.abort();
      throw fault ?? new RemoteFault('sent an empty reply');
    }

    const reader = response.body.getReader();
    let bytes = 0;
    const body = new ReadableStream<Uint8Array>({
      async pull(controller) {
        const { value } = await inTime(
          reader.read().catch(() => Promise.reject(new RemoteFault('broke off its reply'))),
        );
        if (!value) return controller.close();
        bytes += value.length;
        if (bytes <= maxReplyMegabytes * 2 ** 20) return controller.enqueue(value);
        ending.abort();
        throw new RemoteFault(`sent a reply of over ${maxReplyMegabytes} MB`);
      },
      cancel: () => ending.abort(),
    });
    return new Response(body, { status: response.status, headers: response.headers });
  };
}

function faultOfStatus({ ok, status, headers }: Response): RemoteFault | undefined {
  if (ok || (protocolStatuses.includes(status) && headers.get('content-type')?.includes('json'))) return;
  if (status < 400) return new RemoteFault('answered with a redirect, which is not followed');
  const words =
    status === 401 || status === 403 ? 'did not accept the credentials' : 'answered with an error';
  return new RemoteFault(`${words} (HTTP ${status})`, status < 500, status);
}
