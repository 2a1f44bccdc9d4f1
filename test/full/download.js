import { createHash } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { makeInPlace } from '../../demo/build/server/embedded/files/in-place.js';

/** Saves a file that is small enough to hold in memory, if it matches its checksum. */
export async function download({ url, sha256 }, path) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered HTTP ${response.status}.`);
  const bytes = Buffer.from(await response.arrayBuffer());
  if (createHash('sha256').update(bytes).digest('hex') !== sha256) {
    throw new Error(`${url} did not match its SHA-256 checksum.`);
  }
  await makeInPlace(path, (temporary) => writeFile(temporary, bytes));
}
