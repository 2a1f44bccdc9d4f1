import { defineTool } from 'agent-chat';

const listTasks = defineTool({
  name: 'listTasks',
  description: 'List the titles of all tasks.',
  effect: 'read',
  execute: () => fetch('/api/tasks'),
});

const addTask = defineTool({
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

export const tools = [listTasks, addTask];
