import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';

/** Reads a file of public data from the folder that `AGENT_CHAT_DATA` names. */
export function readDataText(...parts) {
  const folder = process.env.AGENT_CHAT_DATA;
  if (!folder)
    throw new Error(`Set AGENT_CHAT_DATA to a folder that holds ${parts[0]}/ (see docs/performance.md).`);
  return readFileSync(resolve(folder, ...parts), 'utf8');
}

export const readData = (...parts) => JSON.parse(readDataText(...parts));
