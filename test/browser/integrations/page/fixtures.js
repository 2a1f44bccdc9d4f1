import { test as base, expect } from '../../support/fixtures.js';
import { loosePolicy } from '../../support/libraries.js';
import { widgetScript } from '../../support/site.js';

/** A page with the widget and the page tools. `window.did` lists what its own handlers have seen, across loads. */
export const withAgent = (body, options = {}) => `
  <script>
    window.did = JSON.parse(sessionStorage.did ?? '[]');
    window.note = (what) => { did.push(what); sessionStorage.did = JSON.stringify(did); };
  </script>
  ${body}
  <agent-chat endpoint="/api/agent" data-options='${JSON.stringify(options)}'></agent-chat>
  ${widgetScript}<script type="module" src="/pages/page-tools.js"></script>`;

/** The reference on the first line of an outline that has this text. */
export function refOf({ outline }, text) {
  const ref = outline
    .filter((line) => line.includes(text))
    .flatMap((line) => /^ *\[(\w+)\]/.exec(line)?.[1] ?? [])[0];
  if (!ref) throw new Error(`No control has ${text} in:\n${outline.join('\n')}`);
  return ref;
}

/** An outline with its references left out. */
export const linesOf = ({ outline }) => outline.map((line) => line.replace(/^( *)\[\w+\]/, '$1[]'));

export const rowOf = ({ tables }, text) => tables[0].rows.find(({ cells }) => cells.includes(text));

/** `agent` plays a model that makes one reply for each message, and gives what the model is then told. */
export const test = base.extend({
  agent: async ({ chat, page, site }, use) => {
    site.policy = loosePolicy;
    let count = 0;
    const agent = {
      async open(body, options, path = '/') {
        site.pages[new URL(path, site.url).pathname] = withAgent(body, options);
        await chat.open(path);
        await expect(chat.field).toBeVisible();
      },
      /** Sends a message. `told` resolves, once the run has ended, to the last result. */
      async start(reply) {
        const answer = `Answer ${++count}.`;
        let result;
        const end = ({ messages }) => {
          result = JSON.parse(messages.findLast(({ role }) => role === 'tool').content.split('\n')[0]);
          return answer;
        };
        site.provider.script([reply, end]);
        await chat.say(`Message ${count}`);
        return {
          told: () =>
            expect(chat.log)
              .toContainText(answer)
              .then(() => result),
        };
      },
      call: (name, args = {}) => agent.start({ calls: [{ name, args }] }),
      read: async (args) => (await agent.call('read_page', args)).told(),
      approve: () => chat.card.getByRole('button', { name: /^Approve/ }).click(),
      /** Calls a tool and approves its card. */
      async do(name, args) {
        const { told } = await agent.call(name, args);
        await agent.approve();
        return told();
      },
      did: () => page.evaluate(() => window.did),
      /** All that the provider was sent, and all that the widget shows. */
      everything: async () => JSON.stringify(site.provider.requests) + (await chat.log.textContent()),
    };
    await use(agent);
  },
});

export { expect };
