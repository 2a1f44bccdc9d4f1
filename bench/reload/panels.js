// The pages that are compared. Each leaves its time in `window.usable`.

const size = 'style="width: 800px; height: 700px"';
const watch = (composer, exchanges) => `<script type="module" async>
  import { timeToUsable } from '/reload/watch-panel.js';
  window.usable = timeToUsable(${JSON.stringify(composer)}, ${JSON.stringify(exchanges.at(-1)?.id)});
</script>`;

/** Shows the session that is stored under the agent's `name`. */
export function ourPanel(name, exchanges) {
  const composer = 'textarea';
  const html = `${watch(composer, exchanges)}
    <script type="module" src="/agent-chat/agent-chat.js"></script>
    <agent-chat name="${name}" endpoint="/unused" ${size}></agent-chat>`;
  return { composer, html };
}

const allAtOnce = 'chat.history = messages;';
/** Twenty at a time, newest first. `false` marks the end. */
const inPages = `chat.loadHistory = (page) => {
  const end = messages.length - 20 * page;
  return end > 20 ? messages.slice(end - 20, end) : [false, ...messages.slice(0, end)];
};`;

/** deep-chat is given the requests and the answers in the page itself, and no plans or calls. */
export function deepChatPanel(exchanges, { paged = false } = {}) {
  const composer = '#text-input';
  const messages = exchanges.flatMap(({ request, replies }) => [
    { role: 'user', text: request },
    { role: 'ai', text: replies.at(-1).text },
  ]);
  const html = `${watch(composer, exchanges)}
    <script type="application/json" id="messages">${JSON.stringify(messages)}</script>
    <deep-chat connect='{"url":"/unused"}' style="width: 800px; height: 700px; font-family: sans-serif"></deep-chat>
    <script type="module">
      import '/deep-chat/deepChat.bundle.js';
      const chat = document.querySelector('deep-chat');
      const messages = JSON.parse(document.getElementById('messages').textContent);
      ${paged ? inPages : allAtOnce}
    </script>`;
  return { composer, html };
}
