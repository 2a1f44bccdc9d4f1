import { ToolError } from '/agent-chat/agent-chat.js';

const tasks = [
  { id: 't1', title: 'Water the plants', done: false },
  { id: 't2', title: 'Pay the rent', done: false },
];

function find(id) {
  const task = tasks.find((task) => task.id === id);
  if (!task) throw new ToolError(`There is no task ${id}.`);
  return task;
}

function render() {
  const items = tasks.map(({ title, done }) =>
    Object.assign(document.createElement('li'), { textContent: done ? `${title} (done)` : title }),
  );
  document.querySelector('#tasks').replaceChildren(...items);
}

const chat = document.querySelector('agent-chat');
chat.registerTool({
  name: 'listTasks',
  description: 'List all tasks, each with its id, its title and whether it is done.',
  effect: 'read',
  execute: () => tasks,
});
chat.registerTool({
  name: 'completeTask',
  description: 'Mark one task as done.',
  inputSchema: { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] },
  effect: 'idempotent',
  needsApproval: true,
  describe: ({ id }) => `Mark “${find(id).title}” as done`,
  execute({ id }) {
    find(id).done = true;
    render();
  },
});
chat.addEventListener('agent-run-end', ({ detail }) => {
  document.querySelector('#outcome').textContent = `Last request: ${detail.status}`;
});
render();
