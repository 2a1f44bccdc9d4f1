// What the refund desk's pages and its backend say to each other. Money is in whole cents.

export interface Item {
  /** Unique within its order. */
  name: string;
  priceCents: number;
  /** An item is refunded or exchanged once, and never both. */
  settled?: 'refunded' | 'exchanged';
}

export interface Order {
  id: string;
  placedOn: string;
  deliveredOn?: string;
  /** Free text from the courier, which nobody has checked. */
  deliveryNote?: string;
  items: Item[];
  /** The latest request for this order that went to a supervisor and was not withdrawn. */
  review?: Pick<Review, 'status' | 'items' | 'amountCents' | 'reason'>;
}

/** What identifies a refund. The backend compares `amountCents` with its own sum, and never pays from it. */
export interface Claim {
  orderId: string;
  items: string[];
  amountCents: number;
}

export interface Refund extends Claim {
  id: string;
  paidOn: string;
  /** What the supervisor wrote on approving it. */
  supervisorNote?: string;
}

export interface ReviewRequest extends Claim {
  /** Unique among one customer's. */
  id: string;
  /** The customer's request, as the model passed it on. */
  request: string;
}

export interface Review extends ReviewRequest {
  status: 'waiting' | 'approved' | 'paid' | 'rejected' | 'withdrawn';
  customerId: string;
  customerName: string;
  requestedOn: string;
  deliveredOn: string;
  /** What the order had been refunded before this request. */
  earlierCents: number;
  reason?: string;
}

export type Decision = { approved: true; reason?: string } | { approved: false; reason: string };

export interface CaseRequest {
  orderId: string;
  kind: 'exchange' | 'complaint';
  /** What is to be exchanged. A complaint has none. */
  items: string[];
  request: string;
}

/** A matter for the support team, in which no money moves. The complaints about one order share an id. */
export interface Case extends CaseRequest {
  id: string;
}

/** All that the signed-in customer may see. */
export interface Statement {
  /** By the backend's clock, so that the page judges the window as the backend will. */
  today: string;
  customerId: string;
  customerName: string;
  orders: Order[];
  refunds: Refund[];
  cases: Case[];
}

/** All that the supervisor sees. */
export interface Queue {
  reviews: Review[];
  refunds: Refund[];
  cases: Case[];
}

/** The most characters in a request or a supervisor's reason. */
export const longestText = 500;
