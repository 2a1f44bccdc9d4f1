import type { Limits } from './options.js';
import { shuttingDown } from './refusals.js';
import type { Bodies } from './requests.js';
import type { Connection } from './store/connection.js';
import type { Query } from './store/database.js';
import { append, deleteSession, eventJson, listSessions, readSession } from './store/journal.js';
import { type Owner, ownerKey, scopeKey } from './store/keys.js';
import { listConversations, readConversation } from './store/support.js';
import type { Tails } from './tails.js';
import type { Transfers } from './transfers.js';

type Answers = {
  [Name in keyof Bodies]: (owner: Owner, body: Bodies[Name], request: Request) => Promise<Response>;
};

/** What each route does for a caller who has been admitted, with a body that has been checked. */
export function createAnswers(
  connection: Connection,
  tails: Tails,
  transfers: Transfers,
  limits: Limits,
): Answers {
  const reading =
    <Body>(read: (query: Query, owner: Owner, body: Body) => Promise<string>) =>
    (owner: Owner, body: Body) =>
      connection.inTurn('read', owner, async ({ query }) =>
        transfers.respond(ownerKey(owner), await read(query, owner, body)),
      );

  return {
    'journal/list': reading(listSessions),
    'journal/read': reading(readSession),
    async 'journal/append'(owner, body) {
      const appended = await connection.change(owner, (change) => append(change, owner, body, limits));
      return Response.json({ appended });
    },
    async 'journal/delete'(owner, body) {
      await connection.change(owner, (change) => deleteSession(change, owner, body));
      return Response.json({});
    },
    async 'journal/signal'(owner, { scope, message, sender }) {
      const event = eventJson({ type: 'signal', message, sender });
      await connection.inTurn('signal', owner, ({ publish }) => publish(scopeKey(owner, scope), event));
      return Response.json({});
    },
    'journal/tail': (owner, { scope }, request) =>
      connection.use(async () => {
        if (connection.isClosed) throw shuttingDown();
        return tails.open(ownerKey(owner), scopeKey(owner, scope), request);
      }),
    'support/list': reading(listConversations),
    'support/read': reading(readConversation),
  };
}
