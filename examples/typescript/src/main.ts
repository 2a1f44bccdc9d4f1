import { defineTool } from 'agent-chat';
import 'agent-chat/widget';
import { z } from 'zod';

/** Shows the list, or the sign-in form. */
async function render() {
  const response = await fetch('/api/tasks').catch(() => undefined);
  document.querySelector('#offline')?.toggleAttribute('hidden', !!response);
  if (!response) return;
  const titles: string[] = response.ok ? await response.json() : [];
  const items = titles.map((textContent) => Object.assign(document.createElement('li'), { textContent }));
  document.querySelector('#tasks')?.replaceChildren(...items);
  document.querySelector('#sign-in')?.toggleAttribute('hidden', response.ok);
  document.querySelector('#sign-out')?.toggleAttribute('hidden', !response.ok);
}

const listTasks = defineTool({
  name: 'listTasks',
  description: 'List the titles of all tasks.',
  effect: 'read',
  execute: () => fetch('/api/tasks'),
});

const addTask = defineTool({
  name: 'addTask',
  description: 'Add one task.',
  inputSchema: z.object({ title: z.string() }),
  describe: ({ title }) => `Add “${title}”`,
  execute: (task) =>
    fetch('/api/tasks', {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(task),
    }),
});

const chat = document.querySelector('agent-chat');
chat?.registerTool(listTasks);
chat?.registerTool(addTask);
chat?.addEventListener('agent-run-end', ({ detail }) => {
  document.querySelector('#outcome')?.replaceChildren(`Last request: ${detail.status}`);
});
chat?.addEventListener('agent-tool-end', render);
chat?.addEventListener('agent-user-change', render);
render();
