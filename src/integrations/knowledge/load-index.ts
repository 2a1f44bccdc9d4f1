import { AgentError } from '../../sdk/index.js';
import { bounded, readBytes } from '../shared/read-reply.js';
import { limits } from './limits.js';
import { checkIndex, type KnowledgeIndex } from './stored-index.js';

/** Checks an index, after fetching it if it is an address. The agent's headers are not sent there. */
export async function loadIndex(given: unknown): Promise<KnowledgeIndex> {
  if (typeof given !== 'string' && !(given instanceof URL)) return checkIndex(given, 'The index');
  const subject = `The index at ${withoutSecrets(given)}`;
  const signal = AbortSignal.timeout(limits.indexWaitMs);
  let index: unknown;
  try {
    const response = await fetch(given, { signal });
    if (!response.ok) {
      response.body?.cancel().catch(() => {});
      throw new Error(`HTTP ${response.status}.`);
    }
    index = await readJson(response, limits.indexBytes);
  } catch (cause) {
    const said = (cause as Error).message.replaceAll(String(given), 'that address');
    const reason = signal.aborted ? `it took more than ${limits.indexWaitMs / 1000} s.` : said;
    throw new AgentError('index_unavailable', `${subject} could not be loaded: ${reason}`, { cause });
  }
  return checkIndex(index, subject);
}

/** Messages are stored and reach the model, and a signed address is a credential. */
export function withoutSecrets(address: string | URL): string {
  return String(address)
    .replace(/[?#].*/s, '')
    .replace(/\/\/[^/]*@/, '//')
    .slice(0, 200);
}

/** Reads a response as JSON, and cancels it once it passes `maxBytes`. Errors say what the server did. */
export async function readJson(response: Response, maxBytes: number): Promise<unknown> {
  const tooLarge = () => new Error(`the reply is over ${Math.ceil(maxBytes / 1024 / 1024)} MB.`);
  const bytes = await readBytes(bounded(response, maxBytes, tooLarge));
  let text: string | undefined;
  try {
    text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    return JSON.parse(text);
  } catch {
    if (text === undefined) throw new Error('the reply is not UTF-8, or is cut short.');
    throw new Error(
      /^\s*</.test(text) ? 'the reply is a web page, not JSON.' : 'the reply is not whole JSON.',
    );
  }
}
