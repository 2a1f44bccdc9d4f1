#!/usr/bin/env node
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { parseArgs } from 'node:util';
import { AgentError } from '../../../sdk/index.js';
import { checkOption } from '../../shared/set-up.js';
import { buildIndex } from '../build-index.js';
import { checkEmbeddings, type EmbeddingOptions } from '../options.js';
import { type Reading, readFolder } from './read-folder.js';

const help = `Usage: agent-chat-index <folder or file> [options]

Builds a search index of the Markdown, text and HTML files in a folder, for defineKnowledge({ index }).

  --out <file>             Where to write it. Default: standard output
  --url-prefix <address>   Links each document to this address and its path, such as /help/
  --url-extension <text>   Replaces the file's extension in links, such as .html or ""
  --encoding <name>        Of files that are not Unicode and do not say, such as gb18030. Default: detected

To search by meaning too:

  --endpoint <address>     Your proxy, or any OpenAI-compatible base URL
  --model <name>           Default: default
  --dimensions <number>    Asks the model for shorter vectors
  --query-prefix <text>    For models that need one, such as "query: "
  --passage-prefix <text>  Such as "passage: "
  --batch-size <number>    Passages in one request. Default: 64
  --timeout-ms <number>    The wait for one request. Default: 60000

AGENT_CHAT_INDEX_TOKEN, if set, is sent to the endpoint as a bearer token.`;

const text = { type: 'string' } as const;
const ofEmbeddings = {
  model: text,
  dimensions: text,
  'query-prefix': text,
  'passage-prefix': text,
  'batch-size': text,
  'timeout-ms': text,
};
const options = {
  out: text,
  'url-prefix': text,
  'url-extension': text,
  encoding: text,
  endpoint: text,
  ...ofEmbeddings,
};

function parse(args: string[]) {
  try {
    const parsed = parseArgs({ args, options, allowPositionals: true });
    parsed.values.encoding &&= new TextDecoder(parsed.values.encoding).encoding;
    return parsed;
  } catch (error) {
    throw new AgentError('invalid_option', (error as Error).message);
  }
}

function readArguments(args: string[]): Reading & { out?: string; embeddings?: EmbeddingOptions } {
  const { values, positionals } = parse(args);
  const { out, encoding, endpoint, model, 'url-prefix': urlPrefix, 'url-extension': urlExtension } = values;
  const [path] = positionals;
  checkOption(path && positionals.length === 1, 'Name one folder or file to index.');
  const reading = { path, out, encoding, urlPrefix, urlExtension };
  if (endpoint === undefined) {
    const stray = Object.keys(ofEmbeddings).find((name) => name in values);
    checkOption(!stray, `--${stray} needs --endpoint.`);
    return reading;
  }
  const token = process.env.AGENT_CHAT_INDEX_TOKEN;
  const number = (given?: string) => (given === undefined ? undefined : Number(given));
  const embeddings = {
    endpoint,
    model,
    headers: token ? { authorization: `Bearer ${token}` } : undefined,
    dimensions: number(values.dimensions),
    queryPrefix: values['query-prefix'],
    passagePrefix: values['passage-prefix'],
    batchSize: number(values['batch-size']),
    timeoutMs: number(values['timeout-ms']),
  };
  try {
    checkEmbeddings(embeddings);
  } catch (error) {
    const flagOf = (_: string, name: string) => `--${name.replace(/[A-Z]/g, '-$&').toLowerCase()}`;
    throw new AgentError('invalid_option', (error as Error).message.replace(/^embeddings\.(\w+)/, flagOf));
  }
  return { ...reading, embeddings };
}

const say = (line: string): void => console.error(line.replace(/\p{Cc}/gu, ' '));

/** A failed build leaves the index that the site is serving as it was. */
async function replaceFile(path: string, text: string): Promise<void> {
  const draft = `${path}.${process.pid}.tmp`;
  await mkdir(dirname(path), { recursive: true });
  try {
    await writeFile(draft, text);
    await rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

async function main(args: string[]): Promise<void> {
  if (args.includes('--help') || args.includes('-h')) return console.log(help);
  const { out, embeddings, ...reading } = readArguments(args);
  const documents = await readFolder(reading, say);
  const onProgress = (done: number, total: number): void => say(`Embedded ${done} of ${total} passages.`);
  const index = await buildIndex({ documents, embeddings, onProgress });
  const json = `${JSON.stringify(index)}\n`;
  if (out) await replaceFile(out, json);
  else process.stdout.write(json);
  const passages = index.documents.reduce((sum, { passages }) => sum + passages.length, 0);
  const kilobytes = Math.ceil(Buffer.byteLength(json) / 1024);
  say(`Documents: ${documents.length}. Passages: ${passages}. Size: ${kilobytes} KB.`);
}

try {
  await main(process.argv.slice(2));
} catch (error) {
  // Errors of the file system name the path and the cause.
  if (!(error instanceof AgentError) && !Object(error).syscall) throw error;
  const { code, message } = error as AgentError;
  say(`agent-chat-index: ${message}`);
  if (code === 'invalid_option') say('Run agent-chat-index --help for every option.');
  process.exitCode = code === 'invalid_option' ? 2 : 1;
}
