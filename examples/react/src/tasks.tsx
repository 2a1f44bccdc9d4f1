import { AgentChat, useTool } from 'agent-chat/react';
import { useState } from 'react';

export function Tasks({ tasks, reload }: { tasks: string[]; reload(): void }) {
  const [outcome, setOutcome] = useState('');

  useTool({
    name: 'listTasks',
    description: 'List the titles of all tasks.',
    effect: 'read',
    execute: () => fetch('/api/tasks'),
  });
  useTool({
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

  return (
    <>
      <ul>
        {[...tasks.entries()].map(([position, title]) => (
          <li key={position}>{title}</li>
        ))}
      </ul>
      <p>{outcome}</p>
      <AgentChat
        endpoint="/api/agent"
        mode="floating"
        open
        onBatchEnd={reload}
        onUserChange={reload}
        onRunEnd={({ status }) => setOutcome(`Last request: ${status}`)}
      />
    </>
  );
}
