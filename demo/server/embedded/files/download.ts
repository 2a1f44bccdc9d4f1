import { createHash } from 'node:crypto';
import { open } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { makeInPlace } from './in-place.js';

export interface RemoteFile {
  url: string;
  bytes: number;
  sha256: string;
}

/** The hub answered, and will not serve this file. Another model may still be available. */
export class HubRefusal extends Error {}

const attempts = 4;

/** Without this a hub may compress the file, and lengths and ranges would no longer be the file's. */
const unencoded = { 'accept-encoding': 'identity' };

async function request(url: string, init: RequestInit): Promise<Response> {
  const { host } = new URL(url);
  const response = await fetch(url, init).catch((error) => {
    throw new Error(`${host} could not be reached (${error.cause?.code ?? error.message}).`);
  });
  if (response.status < 400) return response;
  await response.body?.cancel();
  const Kind = [401, 403, 404, 410, 451].includes(response.status) ? HubRefusal : Error;
  throw new Kind(`${host} answered HTTP ${response.status}.`);
}

/** The size and SHA-256 that the hub states for a large file. Its storage host, one redirect on, has neither. */
export async function describeFile(url: string): Promise<RemoteFile> {
  let location = url;
  for (let hop = 0; hop < 5; hop++) {
    const { headers, ok } = await request(location, {
      method: 'HEAD',
      redirect: 'manual',
      headers: unencoded,
    });
    const own = (name: string) => (ok ? headers.get(name) : null);
    const sha256 = (headers.get('x-linked-etag') ?? own('etag'))?.match(/\b[0-9a-f]{64}\b/)?.[0];
    const bytes = Number(headers.get('x-linked-size') ?? own('content-length'));
    if (sha256 && bytes > 0) return { url, bytes, sha256 };
    const next = headers.get('location');
    if (!next) break;
    location = new URL(next, location).href;
  }
  throw new HubRefusal(`${new URL(url).host} gave no checksum to verify it with.`);
}

/** Saves the file at `path` only if it matches its checksum. A dropped connection carries on where it stopped. */
export function download(
  file: RemoteFile,
  path: string,
  onProgress?: (bytes: number) => void,
): Promise<void> {
  return makeInPlace(path, async (temporary) => {
    const output = await open(temporary, 'w');
    const hash = createHash('sha256');
    let done = 0;
    try {
      for await (const chunk of chunksOf(file)) {
        hash.update(chunk);
        await output.writeFile(chunk);
        done += chunk.length;
        onProgress?.(done);
      }
      await output.sync();
    } finally {
      await output.close();
    }
    if (hash.digest('hex') !== file.sha256) {
      throw new Error(`${file.url} did not match its SHA-256 checksum, so it was discarded.`);
    }
  });
}

async function* chunksOf({ url, bytes }: RemoteFile): AsyncGenerator<Uint8Array> {
  let done = 0;
  for (let attempt = 1; done < bytes; attempt++) {
    try {
      const response = await request(url, {
        headers: { ...unencoded, ...(done && { range: `bytes=${done}-` }) },
      });
      // A server that ignores the range starts again from the first byte.
      let position = response.status === 206 ? done : 0;
      for await (const chunk of response.body ?? []) {
        const fresh = chunk.subarray(Math.min(chunk.length, done - position));
        position += chunk.length;
        done += fresh.length;
        yield fresh;
        if (done > bytes) return;
      }
      if (done < bytes) throw new Error('The reply ended early.');
    } catch (error) {
      if (error instanceof HubRefusal) throw error;
      if (attempt === attempts) throw new Error(`The download kept failing: ${(error as Error).message}`);
      await sleep(1000 * (attempt - 1));
    }
  }
}
