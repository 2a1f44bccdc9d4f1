import { BlockList, isIP } from 'node:net';
import { OptionError } from '../option-error.js';

/** What the server knows of a request's connection. The bindings of @hono/node-server will do too. */
export interface ClientInfo {
  /** The IP address at the other end. */
  address?: string | null | undefined;
}

const familyOf = (address: string) => (isIP(address) === 6 ? 'ipv6' : 'ipv4');

/** Makes the function that gives the network that a request came from, or nothing if that is not known. */
export function createClientAddress(trustedProxies: readonly string[] = []) {
  const trusted = readRanges(trustedProxies);
  return (request: Request, connection: unknown): string | undefined => {
    const { address, incoming } = Object(connection);
    let client = plain(address ?? incoming?.socket?.remoteAddress);
    // Each proxy appends its peer's address. Everything left of the first untrusted address could be forged.
    const hops = request.headers.get('x-forwarded-for')?.split(',') ?? [];
    while (client && trusted.check(client, familyOf(client))) {
      const next = plain(hops.pop());
      if (!next) break;
      client = next;
    }
    return client && networkOf(client);
  };
}

function readRanges(ranges: readonly string[]): BlockList {
  const list = new BlockList();
  try {
    for (const range of ranges.values()) {
      const [, address = '', bits] = /^([^/]+)(?:\/(\d+))?$/.exec(range) ?? [];
      if (bits) list.addSubnet(address, Number(bits), familyOf(address));
      else list.addAddress(address, familyOf(address));
    }
  } catch {
    throw new OptionError('trustedProxies', 'must list IP addresses or ranges, such as 10.0.0.0/8.');
  }
  return list;
}

/** Without the port that some balancers add, a zone, or the IPv6 wrapping of an IPv4 address. */
function plain(given: unknown): string | undefined {
  const address = String(given)
    .trim()
    .replace(/^\[(.*)\](:\d+)?$|^([\d.]+):\d+$/, '$1$3')
    .replace(/%.*|^::ffff:(?=[\d.]{7,}$)/gi, '');
  return isIP(address) ? address : undefined;
}

/** One IPv6 subscriber has a whole /64 to choose addresses from. */
function networkOf(address: string): string {
  if (isIP(address) === 4) return address;
  const [head = [], tail = []] = new URL(`http://[${address}]`).hostname
    .slice(1, -1)
    .split('::')
    .map((half) => half.split(':').filter(Boolean));
  const groups = [...head, ...Array(8 - head.length - tail.length).fill('0'), ...tail];
  return `${groups.slice(0, 4).join(':')}::/64`;
}
