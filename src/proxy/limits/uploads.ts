import { ProxyError } from '../proxy-error.js';

/** How many bodies of the largest size may be on their way in at once. */
const bodiesPerCaller = 10;
const bodiesInAll = 50;
const silenceMs = 30_000;

interface Upload {
  caller: string;
  bytes: number;
  drop(): void;
}

/** Passes on a body's chunks as they arrive. Throws `ProxyError`. */
export type Receive = (caller: string, body: ReadableStream<Uint8Array>) => AsyncIterable<Uint8Array>;

/**
 * Bounds the memory that bodies hold until they are whole. A caller over their share is refused. When the process
 * is full the oldest upload gives way, or a few callers who stall could keep everyone else out.
 */
export function createUploads(maxBodyBytes: number): Receive {
  const open = new Set<Upload>();
  const heldBy = new Map<string, number>();
  let held = 0;

  function count(upload: Upload, bytes: number): number {
    const own = (heldBy.get(upload.caller) ?? 0) + bytes;
    if (own) heldBy.set(upload.caller, own);
    else heldBy.delete(upload.caller);
    upload.bytes += bytes;
    held += bytes;
    return own;
  }

  return async function* (caller, body) {
    const reader = body.getReader();
    let isDropped = false;
    const upload: Upload = {
      caller,
      bytes: 0,
      drop() {
        isDropped = true;
        open.delete(upload);
        count(upload, -upload.bytes);
        // This fails the read that is waiting. Cancelling would close the socket before a refusal could be sent on it.
        reader.releaseLock();
      },
    };
    open.add(upload);
    const timer = setTimeout(upload.drop, silenceMs);
    try {
      for (let next = await reader.read(); !next.done; next = await reader.read()) {
        if (isDropped) continue;
        timer.refresh();
        if (count(upload, next.value.byteLength) > bodiesPerCaller * maxBodyBytes) {
          const message = 'This user has too many requests on their way in at once.';
          throw new ProxyError(429, 'too_many_uploads', message, { headers: { 'retry-after': '2' } });
        }
        for (const oldest of open) {
          if (held <= bodiesInAll * maxBodyBytes) break;
          oldest.drop();
        }
        yield next.value;
      }
    } catch (error) {
      throw isDropped
        ? new ProxyError(408, 'upload_too_slow', 'The request took too long to arrive.')
        : error;
    } finally {
      clearTimeout(timer);
      upload.drop();
    }
  };
}
