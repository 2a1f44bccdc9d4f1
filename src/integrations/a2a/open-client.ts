import { A2A_PROTOCOL_VERSION, A2A_VERSION_HEADER, AgentCard } from '@a2a-js/sdk';
import {
  Client,
  JsonRpcTransportFactory,
  RestTransportFactory,
  TenantTransportDecorator,
} from '@a2a-js/sdk/client';
import type { Identity } from '../../sdk/index.js';
import type { OwnerHeaders } from '../shared/owner-headers.js';
import { readText } from '../shared/reply-body.js';
import { SentSecrets } from '../shared/sent-secrets.js';
import { webUrl } from '../shared/web-url.js';
import { cleanReply } from './clean-reply.js';
import { guardedFetch } from './guarded-fetch.js';
import type { Remote } from './options.js';
import { quote, RemoteFault } from './remote-fault.js';

const transports = new Map<string, typeof JsonRpcTransportFactory | typeof RestTransportFactory>([
  ['JSONRPC', JsonRpcTransportFactory],
  ['HTTP+JSON', RestTransportFactory],
]);

/** A card is public as a rule, so it is asked for with credentials only if it is refused without. */
export async function fetchCard(remote: Remote, identity?: Identity): Promise<AgentCard> {
  const get = (headers?: OwnerHeaders) =>
    guardedFetch(remote.stallMs, headers)(remote.cardUrl, {
      headers: { [A2A_VERSION_HEADER]: A2A_PROTOCOL_VERSION },
      signal: AbortSignal.timeout(2 * remote.stallMs),
    });
  const response = await get().catch((fault: RemoteFault) =>
    remote.headersOf && (fault.kind === 401 || fault.kind === 403)
      ? get(remote.headersOf(identity))
      : Promise.reject(fault),
  );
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
    const Factory = transports.get(protocolBinding.toUpperCase());
    const address = webUrl(url, cardUrl.href);
    return Factory && address && /^1(\.|$)/.test(protocolVersion) ? { Factory, address, tenant } : [];
  });
  const chosen = usable.find(({ address }) => origins.includes(address.origin));
  if (chosen) return chosen;
  throw new RemoteFault(
    usable[0]
      ? `directs requests to ${quote(usable[0].address.origin)}, which is not in trustedOrigins`
      : 'offers no A2A 1.0 interface over JSON-RPC or HTTP+JSON',
  );
}

/** A client for one call, so that one identity's headers can never go with another's request. */
export async function openClient(remote: Remote, card: AgentCard, identity?: Identity): Promise<Client> {
  const { Factory, address, tenant } = chooseInterface(remote, card);
  const secrets = new SentSecrets();
  const guarded = guardedFetch(remote.stallMs, remote.headersOf?.(identity), secrets);
  const fetchImpl: typeof fetch = async (url, init) => cleanReply(await guarded(url, init), secrets);
  const transport = await new Factory({ fetchImpl }).create(address.href, card);
  return new Client(tenant ? new TenantTransportDecorator(transport, tenant) : transport, card);
}
