import { mebibyte } from './options.js';
import { tooManyTransfers } from './refusals.js';

/** A user who holds this much gets no more until some is done. */
const bytesPerUser = 64 * mebibyte;
const pieceBytes = 64 * 1024;
const silenceMs = 30_000;

const headers = { 'content-type': 'application/json' };

/** Bounds the memory of each user's appends that are not yet stored, and of their responses that are not yet read. */
export class Transfers {
  readonly #heldBy = new Map<string, number>();

  /** Counts the bytes until the returned function is called. Throws `too_many_transfers`. */
  hold(owner: string, bytes: number): () => void {
    if (bytes <= pieceBytes) return () => {};
    if ((this.#heldBy.get(owner) ?? 0) >= bytesPerUser) throw tooManyTransfers();
    const count = (change: number): void => {
      const held = (this.#heldBy.get(owner) ?? 0) + change;
      if (held) this.#heldBy.set(owner, held);
      else this.#heldBy.delete(owner);
    };
    let isHeld = true;
    count(bytes);
    return () => {
      if (isHeld) count(-bytes);
      isHeld = false;
    };
  }

  /** A large response goes in pieces, and is dropped if its reader stalls. */
  respond(owner: string, json: string): Response {
    if (json.length <= pieceBytes) return new Response(json, { headers });
    const release = this.hold(owner, Buffer.byteLength(json));
    return new Response(inPieces(Buffer.from(json), release), { headers });
  }
}

function inPieces(rest: Uint8Array, release: () => void): ReadableStream<Uint8Array> {
  let silence: NodeJS.Timeout;
  const finish = (): void => {
    clearTimeout(silence);
    release();
  };
  return new ReadableStream({
    start(stream) {
      silence = setTimeout(() => {
        finish();
        stream.error(new Error('The response was not read.'));
      }, silenceMs).unref();
    },
    pull(stream) {
      silence.refresh();
      // A copy, so that the last piece in a stalled socket does not keep the whole.
      stream.enqueue(new Uint8Array(rest.subarray(0, pieceBytes)));
      rest = rest.subarray(pieceBytes);
      if (rest.length) return;
      finish();
      stream.close();
    },
    cancel: finish,
  });
}
