import { type Json, type JsonObject, parseExactJson } from '../../sdk/base/json.js';
import type { ToolContext } from '../../sdk/index.js';
import { bounded, readText } from '../shared/read-reply.js';
import { type Http, isRead } from './http.js';
import type { Settings } from './options.js';
import type { Operation } from './read-operation.js';
import { isJsonType, placeholder, type Reserved, splitPath } from './read-parameters.js';
import { otherRouteAt, type Route, routeOf } from './routes.js';
import type { Source } from './source.js';
import { writeBody } from './write-body.js';
import { Fields, inHeader, inPath, refuse, refuseEmpty } from './write-values.js';

/** What all the operations of one document share. */
export interface Api {
  source: Source;
  settings: Settings;
  http: Http;
  reserved: Reserved;
  /** Every operation of the document, including those that the filter leaves out. */
  routes: Route[];
}

export interface Endpoint extends Operation {
  server: URL;
  /** What the document says that a success is. */
  mediaTypes: string[];
}

const maxResponseBytes = 16_000_000;
const maxAddressLength = 16_000;

const argumentOf = (args: JsonObject, name: string): Json | undefined =>
  Object.hasOwn(args, name) ? args[name] : undefined;

/** The path and query of a call, below its server. Throws `ToolError` for an argument that would leave its place. */
export function targetOf({ routes, reserved }: Api, endpoint: Endpoint, args: JsonObject): [string, string] {
  const { parameters } = endpoint;
  const { template, fixed } = splitPath(endpoint.path);
  const path = template.replace(placeholder, (_, name) => {
    const parameter = parameters.find((each) => each.location === 'path' && each.name === name);
    return parameter ? inPath(parameter, argumentOf(args, parameter.argument) ?? '') : '';
  });
  if (path.length > maxAddressLength) refuse('the address', `is over ${maxAddressLength} characters`);
  const other = otherRouteAt(path, routeOf(endpoint), routes);
  if (other) refuse('an argument in the path', `would lead to ${other.path}, which is another operation`);

  const names = [...parameters.map(({ name }) => name), ...new URLSearchParams(fixed).keys()];
  const query = new Fields([...names, ...reserved.query]);
  for (const parameter of parameters) {
    const value = argumentOf(args, parameter.argument);
    if (parameter.location !== 'query' || value === undefined) continue;
    if (value !== null) query.add(parameter, value);
    else if (!isRead(endpoint.method)) refuseEmpty(parameter.name);
  }
  const search = [fixed, String(query)].filter(Boolean).join('&');
  if (search.length > maxAddressLength) refuse('the address', `is over ${maxAddressLength} characters`);
  return [path, search];
}

/** Sends one call. The SDK reads the response: a 4xx means that nothing happened, and a 5xx that it may have. */
export async function callOperation(api: Api, endpoint: Endpoint, args: JsonObject, context: ToolContext) {
  const { method, parameters, body, server, mediaTypes } = endpoint;
  const { idempotencyHeader } = api.settings;
  const [path, search] = targetOf(api, endpoint, args);
  const url = new URL(server.origin + server.pathname.replace(/\/$/, '') + path);
  url.search = [server.search.slice(1), search].filter(Boolean).join('&');

  const fromArguments = parameters.flatMap((parameter): [string, string][] => {
    const value = argumentOf(args, parameter.argument);
    return parameter.location === 'header' && value != null
      ? [[parameter.name, inHeader(parameter, value)]]
      : [];
  });
  const accept = mediaTypes.find(isJsonType);
  // It goes with the arguments, so that an owner's own Accept wins.
  if (accept) fromArguments.push(['accept', `${accept}, */*;q=0.1`]);
  const headers = new Headers();
  if (idempotencyHeader && !isRead(method)) headers.set(idempotencyHeader, context.idempotencyKey);
  const value = bodyOf(endpoint, args);
  const written = body && value !== undefined ? writeBody(api.source, body, value) : undefined;
  if (written?.type) headers.set('content-type', written.type);

  const init = { method, headers, body: written?.content, signal: context.signal };
  return readAnswer(api, endpoint, await api.http.send(url, init, fromArguments));
}

function bodyOf({ method, parameters, body }: Endpoint, args: JsonObject): Json | undefined {
  if (body?.argument) return argumentOf(args, body.argument);
  const fields = Object.entries(args).filter(
    ([name]) => !parameters.some(({ argument }) => argument === name),
  );
  // Many documents forget to call a body required, and their servers expect at least an empty one.
  return fields.length || body?.isRequired || method !== 'DELETE' ? Object.fromEntries(fields) : undefined;
}

/** The same response, bounded in size and with no credential in its text. */
async function readAnswer(
  { http }: Api,
  { method, mediaTypes }: Endpoint,
  given: Response,
): Promise<unknown> {
  const { ok, status, headers } = given;
  const type = headers.get('content-type') ?? '';
  if (ok && method === 'HEAD') {
    const described = [...headers].filter(([name]) =>
      /^(content-(type|length)|etag|last-modified)$/.test(name),
    );
    return { status, ...Object.fromEntries(described) };
  }
  const response = bounded(given, maxResponseBytes, () => new Error('The answer is over 16 MB.'));
  if (ok && type && !/^text\/|json|\bxml/.test(type)) return response;
  const text = await readText(response).catch((error) => (ok ? Promise.reject(error) : ''));
  const data = parseExactJson(text);
  const isPage = /html/.test(type) && text.trimStart().startsWith('<');
  if (ok && isPage && !mediaTypes.some((each) => /html|^(text|\*)\/\*/.test(each)))
    throw new Error('The answer is a web page, which may be a sign-in, or the wrong baseURL.');
  if (ok && text && data === undefined && isJsonType(type) && /^\s*[[{]/.test(text))
    throw new Error('The answer is not valid JSON.');
  const clean = typeof data === 'object' ? JSON.stringify(http.secrets.hide(data)) : http.secrets.hide(text);
  return new Response(clean || null, { status, headers: { 'content-type': type } });
}
