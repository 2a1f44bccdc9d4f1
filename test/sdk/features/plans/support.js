import { ToolError } from 'agent-chat';
import { planOf, start } from '../../support.js';

export const refuse = () => Promise.reject(new ToolError('Refused.'));

/** Sends one message and answers each card with `choose`. Gives the cards, and the last script as it ended. */
export async function runWith(turns, { attachments, ...options }, choose = () => 'approve') {
  const started = await start(turns, options);
  const { session } = started;
  const cards = new Map();
  session.subscribe(({ pending }) => {
    for (const card of pending.filter(({ id }) => !cards.has(id))) {
      cards.set(card.id, card);
      session.respond(card.id, choose(card));
    }
  });
  const run = await session.send('Go', { attachments });
  return { ...started, run, cards: [...cards.values()], script: planOf(session)?.scripts.at(-1) };
}
