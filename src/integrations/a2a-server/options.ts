import * as z from 'zod/mini';
import type { Auth } from '../../proxy/auth/caller.js';
import { amount, callback, checkedElsewhere, group, must, text, webUrl } from '../../proxy/option-error.js';
import { hasFunctions } from '../../sdk/base/expectations.js';
import type { AgentOptions, CallState, Identity, Journal, Json } from '../../sdk/index.js';

type Verdict = Identity | boolean | null | undefined;

/** As the proxy's `auth`. Whatever else a function returns beside `user` and `tenant` joins the identity. */
export type A2aAuth = Auth | ((request: Request) => Verdict | Promise<Verdict>);

/** The options of `createAgent`, less those that say who it acts for. */
export type ServedAgent = Omit<AgentOptions, 'user' | 'tenant' | 'identity' | 'journal'>;

/** The owner's part of the agent card, as A2A writes it in JSON. The server adds interfaces and capabilities. */
export interface A2aCard {
  name: string;
  description: string;
  /** Default: `1.0.0`. */
  version?: string;
  /** Default: one skill, with the agent's name and description. */
  skills?: readonly { id: string; name: string; description: string; tags?: string[]; examples?: string[] }[];
  /** Such as `provider`, `iconUrl` or `securitySchemes`. */
  [field: string]: unknown;
}

/** One part of an artifact, as A2A writes it in JSON. `raw` is base64. */
export type A2aPart = ({ text: string } | { data: Json } | { url: string } | { raw: string }) & {
  filename?: string;
  mediaType?: string;
};

/** What `createA2aServer` takes. */
export interface A2aServerOptions {
  /** Required. `name`, `description` and any other fields of the card. */
  card: A2aCard;
  /**
   * Required. `createAgent`'s options, or a function from the caller's identity to them.
   *
   * The identity's `roles` become `userRoles`, unless you set those. It is renewed by each request, and never stored.
   */
  agent: ServedAgent | ((identity: Identity) => ServedAgent);
  /**
   * Required. Who may call, as for the proxy.
   *
   * For a function, describe the credentials in `card.securitySchemes`.
   */
  auth: A2aAuth | readonly A2aAuth[];
  /** Required. The storage for contexts and tasks. */
  journal: Journal;
  /** Turns a successful tool call into parts for the caller. Default: results stay private. */
  artifactOf?(call: CallState): readonly A2aPart[] | undefined;
  /** The public address, needed behind a reverse proxy or a mount. */
  url?: string;
  /** Origins whose pages may call. Default: none. */
  allowedOrigins?: readonly string[];
  /** Default: 1 MiB. */
  maxBodyBytes?: number;
  /**
   * Tasks queued or running. Default: 20.
   *
   * Anonymous callers count as one. More get a 429, as does a caller whose open requests concern twice that many
   * contexts and ten more, so keep `maxOpenContexts` well above that.
   */
  maxTasksPerCaller?: number;
  /** Contexts in memory. Default: 1,000. */
  maxOpenContexts?: number;
  /** How long an idle context stays there. Default: 60,000. */
  idleTimeoutMs?: number;
  /** Gets the causes that callers are not told. Default: `console.error`. */
  onError?(error: unknown): void;
}

/** The earlier tasks that one message may refer to. */
export const maxReferences = 10;

const isJournal = (value: unknown) => hasFunctions(value, 'read', 'append', 'list', 'delete');

export const optionsSchema = group({
  card: z.looseObject({ name: text, description: text }, 'must have a name and a description.'),
  agent: must(
    "be createAgent's options, or a function that gives them.",
    (value) => Object(value) === value && !('session' in Object(value)),
  ),
  auth: checkedElsewhere,
  journal: must('be a Journal. memoryJournal() will do, but it forgets every task at a restart.', isJournal),
  artifactOf: z.optional(callback),
  url: z.optional(must('be an http or https address.', webUrl)),
  allowedOrigins: checkedElsewhere,
  maxBodyBytes: z.optional(amount),
  maxTasksPerCaller: z.optional(amount),
  maxOpenContexts: z.optional(amount),
  idleTimeoutMs: z.optional(amount),
  onError: z.optional(callback),
});
