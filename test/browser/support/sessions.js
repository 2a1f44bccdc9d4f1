import { expect } from './fixtures.js';

/** Stores a finished conversation for each `[title, days ago]`, without a model. */
export function storeSessions(chat, list) {
  return chat.element.evaluate(async ({ agent }, list) => {
    const { records } = await (await agent.session()).export();
    const { now } = Date;
    for (const [title, days] of list.toSorted((a, b) => b[1] - a[1])) {
      const at = now() - days * 86_400_000;
      Date.now = () => at;
      const dated = [...records, { type: 'renamed', title }].map((record) => ({ ...record, at }));
      await agent.importSession({ type: 'agent-chat-session', records: dated });
    }
    Date.now = now;
  }, list);
}

/** Sends a message and waits for the end of its run. */
export async function exchange({ chat, site }, message, answer) {
  site.provider.script([answer]);
  await chat.say(message);
  await expect(chat.log.locator('.answer').last()).toContainText(answer.replace(/\*/g, ''));
  await expect(chat.button('Stop')).toBeHidden();
}
