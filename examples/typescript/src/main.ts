import { defineTool, ToolError } from 'agent-chat';
import 'agent-chat/widget';
import { z } from 'zod';

const tasks = [
  { id: 't1', title: 'Water the plants', done: false },
  { id: 't2', title: 'Pay the rent', done: false },
];

function find(id: string) {
  const task = tasks.find((task) => task.id === id);
  if (!task) throw new ToolError(`There is no task ${id}.`);
  return task;
}

function render() {
  const items = tasks.map(({ title, done }) =>
    Object.assign(document.createElement('li'), { textContent: done ? `${title} (done)` : title }),
  );
  document.querySelector('#tasks')?.replaceChildren(...items);
}

const listTasks = defineTool({
  name: 'listTasks',
  description: 'List all tasks, each with its id, its title and whether it is done.',
  effect: 'read',
  execute: () => tasks,
});

const completeTask = defineTool({
  name: 'completeTask',
  description: 'Mark one task as done.',
  inputSchema: z.object({ id: z.string() }),
  effect: 'idempotent',
  needsApproval: true,
  describe: ({ id }) => `Mark “${find(id).title}” as done`,
  execute({ id }) {
    find(id).done = true;
    render();
  },
});

const chat = document.querySelector('agent-chat');
chat?.registerTool(listTasks);
chat?.registerTool(completeTask);
chat?.addEventListener('agent-run-end', ({ detail }) => {
  document.querySelector('#outcome')?.replaceChildren(`Last request: ${detail.status}`);
});
render();
