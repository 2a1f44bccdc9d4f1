// Runs in the page. It works the widget from there, so that no handle of the debugger's keeps an element alive.
import '/agent-chat/agent-chat.js';
import { tools } from '/reload/shop-tools.js';
import { findAll } from '/reload/watch-panel.js';

const chat = document.querySelector('agent-chat');
for (const tool of tools) chat.registerTool(tool);

async function find(selector, text) {
  for (const start = performance.now(); performance.now() - start < 30_000; ) {
    await new Promise(requestAnimationFrame);
    const found = findAll(document, selector).findLast((element) => element.textContent.includes(text));
    if (found) return found;
  }
  throw new Error(`No ${selector} with "${text}" was shown.`);
}

/** Waits for the answer about this order to be shown. */
export async function see(id) {
  await find('.blocks', id);
}

/** Sends a request, approves its writes on their card, and waits for the answer. */
export async function ask({ id, request }) {
  const running = chat.send(request);
  (await find('button', 'Approve')).click();
  const { status, usage } = await running;
  if (status !== 'completed' || usage.toolCalls !== 4) throw new Error(`"${request}" ended as ${status}.`);
  await see(id);
}

/** Each run now leaves behind a listener, an element and about 2 kB. */
export function plantLeak() {
  chat.addEventListener('agent-run-end', () => {
    const kept = [document.createElement('p'), Array.from({ length: 250 }, Math.random)];
    addEventListener('resize', () => kept);
  });
}
