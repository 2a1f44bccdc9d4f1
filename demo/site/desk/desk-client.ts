import type * as Desk from '../../desk/records.js';

/** The backend turned the request down, so nothing happened. Any other error leaves that open. */
export class DeskRefusal extends Error {}

interface Sending {
  signal?: AbortSignal;
  idempotencyKey?: string;
}

export type DeskClient = ReturnType<typeof createDeskClient>;

/** The desk's API. Outside a page, `origin` is the address of the demo server. */
export function createDeskClient(origin = '') {
  async function call<Reply>(path: string, body?: object, sending: Sending = {}): Promise<Reply> {
    const { signal = AbortSignal.timeout(10_000), idempotencyKey } = sending;
    const response = await fetch(`${origin.replace(/\/$/, '')}/api/desk${path}`, {
      signal,
      ...(body && {
        method: 'POST',
        headers: {
          'content-type': 'application/json',
          ...(idempotencyKey && { 'idempotency-key': idempotencyKey }),
        },
        body: JSON.stringify(body),
      }),
    });
    if (response.ok) return response.json();
    const refusal = response.status < 500 && (await response.json().catch(() => undefined))?.error?.message;
    throw refusal ? new DeskRefusal(refusal) : new Error(`The refund desk answered HTTP ${response.status}.`);
  }

  return {
    account: (sending?: Sending) => call<Desk.Account>('/account', undefined, sending),
    refund: (claim: Desk.Claim, sending: Sending) => call<Desk.Refund>('/refunds', claim, sending),
    findRefund: (key: string, sending?: Sending) =>
      call<Desk.Refund | null>(`/refunds/${encodeURIComponent(key)}`, undefined, sending),
    notify: (refundId: string, sending?: Sending) => call<Desk.Message>('/messages', { refundId }, sending),
    openCase: (request: Desk.CaseRequest, sending: Sending) => call<Desk.Case>('/cases', request, sending),
    openReview: (request: Desk.ReviewRequest) => call<Desk.Review>('/reviews', request),
    findReview: (id: string) => call<Desk.Review | null>(`/reviews/${encodeURIComponent(id)}`),
    withdraw: (runId: string) => call<null>('/withdrawals', { runId }),
    queue: () => call<Desk.Queue>('/supervisor/queue'),
    decide: (id: string, decision: Desk.Decision) =>
      call<Desk.Review>(`/supervisor/reviews/${encodeURIComponent(id)}`, decision),
    reset: () => call<null>('/reset', {}),
  };
}
