import { AgentError } from '../../sdk/index.js';
import { bounded, readBytes } from '../shared/read-reply.js';
import { limits } from './limits.js';

export interface StoredPassage {
  /** The headings above it, outermost first. */
  headings?: string[];
  /** The fragment of the document's address that leads to it. */
  anchor?: string;
  text: string;
}

export interface StoredDocument {
  id?: string;
  title: string;
  url?: string;
  passages: StoredPassage[];
}

/** A vector is the base64 of one signed byte a dimension. Only its direction counts. */
export interface StoredEmbeddings {
  model: string;
  /** As it was asked of the model, if it was. */
  dimensions?: number;
  queryPrefix?: string;
  /** A text and its vector. A model that gives another vector for it is another model. */
  probe: { text: string; vector: string };
  /** One for each passage, in order. */
  vectors: string[];
}

/**
 * Plain JSON that later releases will still open. It holds passages and not search terms, so it does not
 * depend on the search library or on where it was built.
 */
export interface KnowledgeIndex {
  format: string;
  version: number;
  documents: StoredDocument[];
  embeddings?: StoredEmbeddings;
}

export const indexHeader = { format: 'agent-chat-index', version: 1 };

export function packVector(vector: Float32Array): string {
  const scale = 127 / Math.max(...vector.map(Math.abs));
  return btoa(String.fromCharCode(...Uint8Array.from(vector, (value) => Math.round(value * scale))));
}

export function unpackVector(packed: string): Float32Array {
  const bytes = atob(packed);
  const vector = new Int8Array(bytes.length);
  for (let at = 0; at < bytes.length; at++) vector[at] = bytes.charCodeAt(at);
  return new Float32Array(vector);
}

/** Gives a function to call with each passage's text. It throws as soon as they are too much to hold. */
export function sizeCheck(subject: string): (text: string) => void {
  const left = { passages: limits.passages, characters: limits.chineseCharacters };
  return (text) => {
    left.passages--;
    left.characters -= text.match(/[\u2e80-\ud7ff]/g)?.length ?? 0;
    if (left.passages >= 0 && left.characters >= 0) return;
    const most =
      left.passages < 0
        ? `${limits.passages} passages`
        : `${limits.chineseCharacters} Chinese, Japanese or Korean characters`;
    const message = `${subject} has more than ${most}. Give fewer documents, or search on your server.`;
    throw new AgentError('index_too_large', message);
  };
}

/** `subject` starts each message, such as "The index at /help.json". Fields that it does not know are ignored. */
export function checkIndex(given: unknown, subject: string): KnowledgeIndex {
  const index: KnowledgeIndex = Object(given);
  if (index.format !== indexHeader.format) {
    throw new AgentError('invalid_index', `${subject} was not made by buildIndex or agent-chat-index.`);
  }
  const expect = (holds: unknown, path: string, words: string): void => {
    if (holds) return;
    throw new AgentError('invalid_index', `${subject} is damaged: ${path} must be ${words}. Build it again.`);
  };
  const text = (value: unknown, path: string, most: number): void =>
    expect(typeof value === 'string' && value.length <= most, path, `text of at most ${most} characters`);

  expect(Number.isInteger(index.version) && index.version > 0, 'version', 'a whole number');
  if (index.version > indexHeader.version) {
    const message = `${subject} has version ${index.version}, and this release reads up to ${indexHeader.version}. Update agent-chat.`;
    throw new AgentError('invalid_index', message);
  }

  let count = 0;
  const checkRoom = sizeCheck(subject);
  expect(Array.isArray(index.documents), 'documents', 'a list');
  for (const [at, document] of index.documents.entries()) {
    const { id = '', title, url = '', passages }: StoredDocument = Object(document);
    const path = `documents[${at}]`;
    text(title, `${path}.title`, limits.titleCharacters);
    text(id, `${path}.id`, limits.urlCharacters);
    text(url, `${path}.url`, limits.urlCharacters);
    expect(Array.isArray(passages), `${path}.passages`, 'a list');
    count += passages.length;
    for (const [place, passage] of passages.entries()) {
      const { headings = [], anchor = '', text: words }: StoredPassage = Object(passage);
      const inner = `${path}.passages[${place}]`;
      text(words, `${inner}.text`, limits.passageCharacters);
      checkRoom(words);
      text(anchor, `${inner}.anchor`, limits.titleCharacters);
      expect(Array.isArray(headings) && headings.length <= 6, `${inner}.headings`, 'a list of at most 6');
      for (const heading of headings) text(heading, `each of ${inner}.headings`, limits.titleCharacters);
    }
  }

  if (index.embeddings === undefined) return index;
  const { model, dimensions = 1, queryPrefix = '', probe, vectors } = Object(index.embeddings);
  text(model, 'embeddings.model', limits.titleCharacters);
  text(queryPrefix, 'embeddings.queryPrefix', limits.passageCharacters);
  text(probe?.text, 'embeddings.probe.text', limits.passageCharacters);
  expect(Number.isInteger(dimensions), 'embeddings.dimensions', 'a whole number');
  const size = sizeOf(probe.vector);
  const isSized = size && size <= limits.dimensions;
  expect(isSized, 'embeddings.probe.vector', `base64 of 1 to ${limits.dimensions} bytes`);
  expect(Array.isArray(vectors) && vectors.length === count, 'embeddings.vectors', `a list of ${count}`);
  for (const [at, vector] of vectors.entries()) {
    expect(sizeOf(vector) === size, `embeddings.vectors[${at}]`, `base64 of ${size} bytes`);
  }
  return index;
}

function sizeOf(packed: unknown): number {
  try {
    return typeof packed === 'string' ? atob(packed).length : 0;
  } catch {
    return 0;
  }
}

export interface Passage extends StoredPassage {
  document: StoredDocument;
}

export function passagesOf(documents: readonly StoredDocument[]): Passage[] {
  return documents.flatMap((document) => document.passages.map((passage) => ({ ...passage, document })));
}

export function pathOf({ document, headings = [] }: Passage): string {
  return [document.title, ...headings].join(' › ');
}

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
    throw new Error(`the reply is ${/^\s*</.test(text) ? 'a web page, not JSON' : 'not whole JSON'}.`);
  }
}
