import type { Limits } from './options.js';
import { shuttingDown } from './refusals.js';
import type { Body, Route } from './requests.js';
import { toChunks } from './store/chunks.js';
import type { Connection } from './store/connection.js';
import { append, deleteSession, eventJson, listSessions, readSession } from './store/journal.js';
import { type Owner, ownerKey, scopeKey } from './store/keys.js';
import { listConversations, readConversation } from './store/support.js';
import type { Tails } from './tails.js';

type Answers = {
  [Name in Exclude<Route, 'journal/identity'>]: (
    owner: Owner,
    body: Body<Name>,
    request: Request,
  ) => Promise<Response>;
};

const asResponse = (json: string): Response =>
  new Response(json, { headers: { 'content-type': 'application/json' } });

/** What each route does for a caller who has been admitted, with a body that has been checked. */
export function createAnswers(connection: Connection, tails: Tails, limits: Limits): Answers {
  const { query } = connection;
  return {
    'journal/list': (owner, { scope }) => listSessions(query, owner, scope).then(asResponse),
    'journal/read': (owner, body) => readSession(query, owner, body).then(asResponse),
    async 'journal/append'(owner, { records, ...body }) {
      const chunks = toChunks(records, limits);
      const appended = await connection.change(owner, (change) =>
        append(change, owner, body, chunks, limits),
      );
      return Response.json({ appended });
    },
    async 'journal/delete'(owner, body) {
      await connection.change(owner, (change) => deleteSession(change, owner, body));
      return Response.json({});
    },
    async 'journal/signal'(owner, { scope, message, sender }) {
      const event = eventJson({ type: 'signal', message, sender });
      await connection.use((database) => database.publish(scopeKey(owner, scope), event));
      return Response.json({});
    },
    'journal/tail': (owner, { scope }, request) =>
      connection.use(async () => {
        if (connection.isClosed) throw shuttingDown();
        return tails.open(ownerKey(owner), scopeKey(owner, scope), request);
      }),
    'support/list': async (staff, body) => Response.json(await listConversations(query, staff, body)),
    'support/read': (staff, body) => readConversation(query, staff, body).then(asResponse),
  };
}
