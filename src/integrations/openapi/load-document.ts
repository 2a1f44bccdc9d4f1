import { parseExactJson } from '../../sdk/base/json.js';
import { AgentError } from '../../sdk/index.js';
import { bounded, readBytes } from '../shared/read-reply.js';
import { loadPeer } from '../shared/set-up.js';
import type { Http } from './http.js';
import type { Settings } from './options.js';
import { invalidDocument } from './source.js';

const maxBytes = 32_000_000;
/** YAML is read about a hundred times more slowly than JSON. */
const maxYamlCharacters = 4_000_000;

const tooLarge = () => invalidDocument('is over 32 MB');

/** The document as data, and the address that it came from in the end. */
export async function loadDocument(settings: Settings, http: Http): Promise<{ data: unknown; from?: URL }> {
  const { document, url } = settings;
  if (url) {
    const { bytes, from } = await download(url, settings, http);
    return { data: await parse(decode(new Uint8Array(bytes))), from };
  }
  const isBytes = document instanceof ArrayBuffer || ArrayBuffer.isView(document);
  const given = isBytes ? decode(new Uint8Array(document as ArrayBuffer)) : document;
  return { data: typeof given === 'string' ? await parse(given) : given };
}

async function download(url: URL, { connectTimeoutMs }: Settings, http: Http) {
  const signal = AbortSignal.timeout(connectTimeoutMs);
  try {
    const response = await http.fetchDocument(url, signal);
    if (!response.ok) throw new Error(`It answered HTTP ${response.status}.`);
    return {
      bytes: await readBytes(bounded(response, maxBytes, tooLarge)),
      from: new URL(response.url || url),
    };
  } catch (cause) {
    if (cause instanceof AgentError) throw cause;
    const reason = signal.aborted ? `It took over ${connectTimeoutMs} ms.` : (cause as Error).message;
    // The query may hold a key.
    const message = `Could not fetch the OpenAPI document at ${url.origin}${url.pathname}. ${reason}`;
    throw new AgentError('openapi_unavailable', message, { cause });
  }
}

/** JSON and YAML are Unicode, and PowerShell saves them as UTF-16. */
function decode(bytes: Uint8Array): string {
  if (bytes.length > maxBytes) throw tooLarge();
  const encoding = bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw invalidDocument('is not Unicode text. Save it as UTF-8');
  }
}

async function parse(whole: string): Promise<unknown> {
  if (whole.length > maxBytes) throw tooLarge();
  const text = whole.replace(/^\uFEFF/, '');
  const first = /\S/.exec(text)?.[0];
  if (!first) throw invalidDocument('is empty');
  if (first === '<') throw invalidDocument('is a web page. Use the JSON or YAML file that the page shows');
  const isJson = first === '{';
  const data = isJson ? parseExactJson(text) : undefined;
  if (data) return data;
  if (text.length > maxYamlCharacters)
    throw invalidDocument(
      isJson ? `is not valid JSON: ${jsonErrorOf(text)}` : 'is over 4 MB of YAML. Convert it to JSON',
    );
  // Broken JSON comes here too, because not every engine's JSON.parse names the line.
  const { parseYaml } = await loadPeer('yaml', () => import('./parse-yaml.js'));
  return parseYaml(text, isJson);
}

function jsonErrorOf(text: string): string {
  try {
    return JSON.parse(text);
  } catch (error) {
    return (error as Error).message;
  }
}
