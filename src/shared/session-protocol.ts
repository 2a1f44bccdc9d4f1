import type { Json } from '../sdk/base/json.js';

// What `httpJournal` and the session server say to each other. Every request is a POST of JSON to `<url>/<route>`,
// and a refusal has the proxy's error shape. The credentials alone say whose data is meant. A `scope` only divides
// one user's data, as between two agents, and the server treats it as opaque text.

/** What is kept beside a session's records. The server reads a few fields for the support list, and keeps all. */
type Info = { id: string; [field: string]: Json | undefined };

/** Names the client that made a change, so that it can skip the tail's news of it. */
type Sender = { sender?: string };

export interface Routes {
  /** The same opaque id as the proxy gives. Requests name it in `agent-chat-user`, and a mismatch is refused. */
  'journal/identity': { request: object; response: { id: string } };
  'journal/list': { request: { scope: string }; response: { sessions: Info[] } };
  'journal/read': { request: { scope: string; session: string; from: number }; response: Page };
  /** Atomic. An append that has the `id` of the one already at its `position` succeeds, and changes nothing. */
  'journal/append': {
    request: { scope: string; info: Info; position: number; id: string; records: Json[] } & Sender;
    response: { appended: boolean };
  };
  'journal/delete': { request: { scope: string; session: string } & Sender; response: object };
  /** Passes a message of at most 2 kB to the scope's tails, and stores nothing. */
  'journal/signal': { request: { scope: string; message: Json } & Sender; response: object };
  /** Server-sent events, each a `TailEvent`. The server ends the stream after a while, so that the caller is verified again. */
  'journal/tail': { request: { scope: string }; response: never };
  /** For staff: their tenant's conversations, the last changed first. Pass `next` as `after` for the following page. */
  'support/list': {
    request: SupportFilter & { after?: string };
    response: { conversations: SupportEntry[]; next?: string };
  };
  'support/read': { request: { user: string; scope: string; session: string; from: number }; response: Page };
}

/** At least one record, if there is any. With `hasMore`, ask again from the position after the last. */
export interface Page {
  records: Json[];
  hasMore: boolean;
}

/** `ready` comes first, and again whenever news may have been missed. The client then reads what it follows. */
export type TailEvent = Sender &
  ({ type: 'ready' } | { type: 'appended' | 'deleted'; session: string } | { type: 'signal'; message: Json });

/** A silent tail gets a comment this often. */
export const tailKeepAliveMs = 15_000;

export interface SupportFilter {
  user?: string;
  status?: string;
  rating?: 'up' | 'down';
  isReported?: boolean;
}

/** `user` is verified and `updatedAt` is by the server's clock. The rest is the visitor's word. */
export interface SupportEntry extends SupportFilter {
  user: string;
  scope: string;
  session: string;
  title: string;
  updatedAt: number;
}
