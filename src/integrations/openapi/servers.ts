import { AgentError } from '../../sdk/index.js';
import { webUrl } from '../shared/option-rules.js';
import { pageOrigin } from './http.js';
import { type Listed, maxNameLength } from './list-operations.js';
import type { Settings } from './options.js';
import { placeholder } from './read-parameters.js';
import { DocumentFault, inside, type Place, quoted, type Source } from './source.js';

/**
 * Where an operation's requests go: `baseURL`, or else a server of the document, preferring one at an origin that the
 * owner named. Credentials go to no other. `from` is the document's address.
 */
export function serverOf(source: Source, listed: Listed, settings: Settings, from?: URL): URL {
  const { baseURL, url, headers, credentials } = settings;
  if (baseURL) return baseURL;
  const lists = [listed.place, listed.pathItem, source.root].map((holder) =>
    source.object(holder)('servers'),
  );
  const servers = lists.map((list) => source.list(list)).find(({ length }) => length);
  const written = servers?.map((server) => addressOf(source, server)) ?? ['/'];
  const addresses = written.flatMap((address) => webUrl(address, from?.href) ?? []);
  const named = addresses.find(({ origin }) => origin === url?.origin || origin === pageOrigin());
  const [first] = addresses;
  if (named) return named;
  if (first && !headers && credentials !== 'include') return first;
  const problem = first
    ? `names ${first.origin}, and your credentials go only to a host that you name`
    : `names no http or https server${servers ? `: ${servers[0]?.at}/url is ${quoted(written[0])}` : ''}`;
  throw new AgentError('invalid_option', `Set options.baseURL. The OpenAPI document ${problem}.`);
}

function addressOf(source: Source, server: Place): string {
  const place = inside(server, 'url');
  const { value: address } = place;
  if (typeof address !== 'string' || address.length > maxNameLength)
    throw new DocumentFault(place, 'must be an address, unless you set baseURL');
  const filled = address.replace(placeholder, (_, name) => {
    const preset = [name, 'default'].reduce(inside, inside(server, 'variables'));
    if (preset.value === undefined || typeof preset.value === 'object')
      throw new DocumentFault(preset, 'must be given, unless you set baseURL');
    return String(preset.value).slice(0, maxNameLength);
  });
  source.spend(filled.length >> 5);
  return filled || '/';
}
