import { A2A_PROTOCOL_VERSION, A2A_VERSION_HEADER, AgentCard, parseSseStream } from '@a2a-js/sdk';
import * as sdk from '@a2a-js/sdk/client';
import { quoteUnsafeIntegers } from '../../sdk/base/json.js';
import { gaveUp, within } from '../../sdk/base/waiting.js';
import type { Identity } from '../../sdk/index.js';
import { webUrl } from '../shared/option-rules.js';
import { type OwnerHeaders, SentSecrets } from '../shared/owner-headers.js';
import { bounded, dataUrl, readText, refusingStatuses } from '../shared/read-reply.js';
import type { Remote } from './options.js';
import { quote, RemoteFault } from './remote-fault.js';

const transports = { JSONRPC: sdk.JsonRpcTransportFactory, 'HTTP+JSON': sdk.RestTransportFactory };

/** A card is public as a rule, so it is asked for with credentials only if it is refused without. */
export async function fetchCard(remote: Remote, identity?: Identity): Promise<AgentCard> {
  const get = (headers?: OwnerHeaders) =>
    guardedFetch(remote.stallMs, headers)(remote.cardUrl, {
      headers: { [A2A_VERSION_HEADER]: A2A_PROTOCOL_VERSION },
      signal: AbortSignal.timeout(2 * remote.stallMs),
    });
  const response = await get().catch((fault: RemoteFault) => {
    if (!remote.headersOf || (fault.kind !== 401 && fault.kind !== 403)) throw fault;
    return get(remote.headersOf(identity));
  });
  const text = await readText(response);
  if (!response.ok) throw new RemoteFault(`has no card (HTTP ${response.status})`);
  const card = readCard(text);
  if (!card?.name) throw new RemoteFault('has a card that is not valid A2A');
  chooseInterface(remote, card);
  return card;
}

function readCard(text: string): AgentCard | undefined {
  try {
    return AgentCard.fromJSON(JSON.parse(text));
  } catch {
    return undefined;
  }
}

function chooseInterface({ cardUrl, origins }: Remote, card: AgentCard) {
  const usable = card.supportedInterfaces.flatMap(({ url, protocolBinding, protocolVersion, tenant }) => {
    const Factory = transports[protocolBinding.toUpperCase() as keyof typeof transports];
    const address = webUrl(url, cardUrl.href);
    return Factory && address && /^1(\.|$)/.test(protocolVersion) ? { Factory, address, tenant } : [];
  });
  const chosen = usable.find(({ address }) => origins.includes(address.origin));
  if (chosen) return chosen;
  if (!usable[0]) throw new RemoteFault('offers no A2A 1.0 interface over JSON-RPC or HTTP+JSON');
  throw new RemoteFault(
    `directs requests to ${quote(usable[0].address.origin)}, which is not in trustedOrigins`,
  );
}

/** A client for one call, so that one identity's headers can never go with another's request. */
export async function openClient(remote: Remote, card: AgentCard, identity?: Identity): Promise<sdk.Client> {
  const { Factory, address, tenant } = chooseInterface(remote, card);
  const secrets = new SentSecrets();
  const guarded = guardedFetch(remote.stallMs, remote.headersOf?.(identity), secrets);
  const fetchImpl: typeof fetch = async (url, init) => cleanReply(await guarded(url, init), secrets);
  const transport = await new Factory({ fetchImpl }).create(address.href, card);
  return new sdk.Client(tenant ? new sdk.TenantTransportDecorator(transport, tenant) : transport, card);
}

const maxReplyMegabytes = 4;
const neverConnected = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN'];
/** With these the body may hold the protocol's own error, which the SDK reads. */
const protocolStatuses = [400, 404, 409];

const tooLarge = () => new RemoteFault(`sent a reply of over ${maxReplyMegabytes} MB`);
const brokeOff = () => Promise.reject(new RemoteFault('broke off its reply'));

/** A `fetch` that adds the owner's headers, follows no redirect, and bounds each reply's size and silences. */
function guardedFetch(stallMs: number, headers?: OwnerHeaders, secrets?: SentSecrets): typeof fetch {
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
        const { value } = await inTime(reader.read().catch(brokeOff));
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

/**
 * A reply with no credential in it, no binary part, and no integer that parsing would round.
 * The official SDK decodes binary parts with Node's `Buffer`, which browsers lack. So each becomes a part
 * with a `data:` URL before the SDK sees it, which is also a form that the journal can hold.
 */
async function cleanReply(response: Response, secrets: SentSecrets): Promise<Response> {
  const init = { status: response.status, headers: response.headers };
  if (!response.headers.get('content-type')?.startsWith('text/event-stream'))
    return new Response(rewrite(await readText(response), secrets), init);

  const events = parseSseStream(response);
  const body = new ReadableStream<Uint8Array>({
    async pull(controller) {
      const { value } = await events.next();
      if (!value) return controller.close();
      const data = rewrite(value.data, secrets);
      controller.enqueue(new TextEncoder().encode(`event: ${value.type}\ndata: ${data}\n\n`));
    },
    cancel: () => void events.return().catch(() => {}),
  });
  return new Response(body, init);
}

function rewrite(json: string, secrets: SentSecrets): string {
  const reply = secrets.hide(JSON.parse(quoteUnsafeIntegers(json)));
  visit(reply);
  return JSON.stringify(reply);
}

/** It does not look inside parts or metadata, where a key called `raw` is the sender's own. */
function visit(node: unknown): void {
  if (typeof node !== 'object' || !node) return;
  for (const [key, value] of Object.entries(node)) {
    if (key === 'parts' && Array.isArray(value)) value.forEach(inline);
    else if (key !== 'metadata') visit(value);
  }
}

function inline(part: { raw?: unknown; url?: string; mediaType?: unknown }): void {
  if (part?.raw == null) return;
  part.url = dataUrl(String(part.raw), part.mediaType);
  part.raw = undefined;
}
