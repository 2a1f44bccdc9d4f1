#!/usr/bin/env node
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { AgentError } from '../../../sdk/index.js';
import { buildIndex } from '../build-index.js';
import { help, readArguments } from './read-arguments.js';
import { readFolder } from './read-folder.js';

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
  const { out, embeddings, ...reading } = readArguments(args, process.env);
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
