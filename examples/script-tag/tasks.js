/** Shows the list, or the sign-in form. */
async function render() {
  const response = await fetch('/api/tasks').catch(() => undefined);
  document.querySelector('#offline').hidden = !!response;
  if (!response) return;
  const titles = response.ok ? await response.json() : [];
  const items = titles.map((textContent) => Object.assign(document.createElement('li'), { textContent }));
  document.querySelector('#tasks').replaceChildren(...items);
  document.querySelector('#sign-in').hidden = response.ok;
  document.querySelector('#sign-out').hidden = !response.ok;
}

const chat = document.querySelector('agent-chat');
chat.registerTool({
  name: 'listTasks',
  description: 'List the titles of all tasks.',
  effect: 'read',
  execute: () => fetch('/api/tasks'),
});
chat.registerTool({
  name: 'addTask',
  description: 'Add one task.',
  inputSchema: { type: 'object', properties: { title: { type: 'string' } }, required: ['title'] },
  describe: ({ title }) => `Add “${title}”`,
  execute: (task) =>
    fetch('/api/tasks', {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(task),
    }),
});
chat.addEventListener('agent-run-end', ({ detail }) => {
  document.querySelector('#outcome').textContent = `Last request: ${detail.status}`;
});
for (const type of ['agent-tool-end', 'agent-user-change']) chat.addEventListener(type, render);
render();
