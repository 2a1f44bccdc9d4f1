import type * as Desk from '../../desk/records.js';

/** The backend turned the request down, so nothing happened. Any other error leaves that open. */
export class DeskRefusal extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

interface Sending {
  signal?: AbortSignal;
  idempotencyKey?: string;
}

export type DeskClient = ReturnType<typeof createDeskClient>;

/** The desk's API. Outside a page, `origin` is the address of the demo server, and `headers` has the cookie. */
export function createDeskClient(origin: string, headers: Record<string, string>) {
  async function call<Reply>(path: string[], body?: object, sending: Sending = {}): Promise<Reply> {
    const { signal = AbortSignal.timeout(10_000), idempotencyKey } = sending;
    const response = await fetch(new URL(`/api/desk/${path.map(encodeURIComponent).join('/')}`, origin), {
      signal,
      headers: {
        ...headers,
        ...(body && { 'content-type': 'application/json' }),
        ...(idempotencyKey && { 'idempotency-key': idempotencyKey }),
      },
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
    });
    if (response.ok) return response.json();
    const refusal = response.status < 500 && (await response.json().catch(() => undefined))?.error;
    if (refusal) throw new DeskRefusal(refusal.code, refusal.message);
    throw new Error(`The refund desk answered HTTP ${response.status}.`);
  }

  return {
    statement: (sending?: Sending) => call<Desk.Statement>(['statement'], undefined, sending),
    refund: (claim: Desk.Claim, sending: Sending) => call<Desk.Refund>(['refunds'], claim, sending),
    findRefund: (key: string, sending?: Sending) =>
      call<Desk.Refund | null>(['refunds', key], undefined, sending),
    openCase: (request: Desk.CaseRequest, sending: Sending) => call<Desk.Case>(['cases'], request, sending),
    findCase: (key: string, sending?: Sending) => call<Desk.Case | null>(['cases', key], undefined, sending),
    openReview: (request: Desk.ReviewRequest) => call<Desk.Review>(['reviews'], request),
    findReview: (id: string) => call<Desk.Review | null>(['reviews', id]),
    withdraw: (id: string) => call<null>(['withdrawals'], { id }),
    reset: () => call<null>(['reset'], {}),
    /** These need the supervisor's sign-in. */
    staff: {
      queue: () => call<Desk.Queue>(['supervisor', 'queue']),
      decide: ({ customerId, id }: Desk.Review, decision: Desk.Decision) =>
        call<Desk.Review>(['supervisor', 'reviews', customerId, id], decision),
      reset: () => call<null>(['supervisor', 'reset'], {}),
    },
  };
}

export const isSignedOut = (error: unknown) => error instanceof DeskRefusal && error.code === 'signed_out';
