import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Runtime } from '../runtime-types.js';

export interface RemoteFile {
  url: string;
  bytes: number;
  sha256: string;
}

/** The hub answered, and will not serve this file. Another model may still be available. */
export class HubRefusal extends Error {}

/** Without this a hub may compress the file, and lengths and ranges would no longer be the file's. */
const unencoded = { 'accept-encoding': 'identity' };

/** Asks whether the hub will serve a file, without following it to its storage host. */
export async function askHub(url: string): Promise<Response> {
  const { host } = new URL(url);
  const signal = AbortSignal.timeout(60_000);
  const response = await fetch(url, { method: 'HEAD', redirect: 'manual', headers: unencoded, signal }).catch(
    (error) => {
      throw new Error(`${host} could not be reached (${error.cause?.code ?? error.message}).`);
    },
  );
  if (response.status < 400) return response;
  const Kind = [401, 403, 404, 410, 451].includes(response.status) ? HubRefusal : Error;
  throw new Kind(`${host} answered HTTP ${response.status}.`);
}

/** The size and SHA-256 that the hub states for a large file. Its storage host, one redirect on, has neither. */
export async function describeFile(url: string): Promise<RemoteFile> {
  let location = url;
  for (let hop = 0; hop < 5; hop++) {
    const { headers, ok } = await askHub(location);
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

/**
 * Saves the file at `path` only if it matches its checksum, which node-llama-cpp's downloader does not look at.
 * Until then it has another name, under which the downloader carries on after a dropped connection or a restart.
 */
export async function download(
  runtime: Pick<Runtime, 'createModelDownloader'>,
  file: RemoteFile,
  path: string,
  onProgress: (bytes: number) => void,
): Promise<void> {
  const [dirPath, fileName] = [dirname(path), `${basename(path)}.unverified`];
  const unverified = join(dirPath, fileName);
  await mkdir(dirPath, { recursive: true });
  const downloader = await runtime.createModelDownloader({
    modelUri: file.url,
    dirPath,
    fileName,
    headers: unencoded,
    // These files are public, so the user's own Hugging Face token stays where it is.
    tokens: { huggingFace: null },
    onProgress: ({ downloadedSize }) => onProgress(downloadedSize),
  });
  await downloader.download();

  const hash = createHash('sha256');
  await pipeline(createReadStream(unverified, { highWaterMark: 1 << 20 }), hash);
  if (hash.digest('hex') === file.sha256) return rename(unverified, path);
  await rm(unverified);
  throw new Error(`${file.url} did not match its SHA-256 checksum, so it was discarded.`);
}
