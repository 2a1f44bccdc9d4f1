// A visitor who types one request, approves every card and adds no information.
import { setTimeout as sleep } from 'node:timers/promises';

const noMoreDetail = 'Go ahead with what I asked. I have nothing to add.';

/** Clicks with the mouse. A page's modal dialog makes the panel inert until then, which `locator.click` waits out. */
export async function clickAt(locator) {
  await locator.evaluate((element) => element.scrollIntoView({ block: 'nearest' }));
  const { x, y, width, height } = await locator.boundingBox();
  await locator.page().mouse.click(x + width / 2, y + height / 2);
}

/** Undefined while a page loads. */
const readState = (page) =>
  page
    .evaluate(async () => {
      const { runs, pending } = (await document.querySelector('agent-chat').agent.session()).state;
      return { run: runs.at(-1), wait: pending[0] };
    })
    .catch((error) => {
      if (page.isClosed()) throw error;
    });

async function say(page, text) {
  await clickAt(page.locator('agent-chat').getByRole('textbox', { name: 'Message' }));
  await page.keyboard.insertText(text);
  await page.keyboard.press('Enter');
}

/** Answers in the widget until the session takes the answer, since a click misses a card that is still moving. */
async function answer(page, wait) {
  const card = page.locator('agent-chat-card');
  for (let tries = 0; tries < 15; tries++) {
    if (wait.kind === 'approval') await clickAt(card.getByRole('button', { name: /^Approve/ }));
    // A tool's own question, such as whether to leave a form, ends with the choice that goes on.
    else if (wait.from && wait.choices.length)
      await clickAt(card.getByRole('button', { name: wait.choices.at(-1) }));
    else await say(page, noMoreDetail);
    for (let looks = 0; looks < 10; looks++) {
      await sleep(200);
      if ((await readState(page))?.wait?.id !== wait.id) return;
    }
  }
  throw new Error(`The widget took no answer to its ${wait.kind} card.`);
}

/** Resolves to the run once it has ended, or waits for more than this visitor can give. Adds each card to `cards`. */
export async function visit(page, request, cards) {
  await say(page, request);
  const sentAt = Date.now();
  for (;;) {
    await sleep(500);
    const { run, wait } = (await readState(page)) ?? {};
    if (!run && !cards.length && Date.now() - sentAt > 60_000) throw new Error('The widget started no run.');
    if (wait) {
      cards.push(wait);
      if (!['approval', 'question'].includes(wait.kind)) return { ...run, reason: wait.kind };
      await answer(page, wait);
    } else if (run && !['queued', 'running', 'waiting'].includes(run.status)) return run;
  }
}
