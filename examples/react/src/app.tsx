import { defineTool, ToolError } from 'agent-chat';
import 'agent-chat/widget';
import type { AgentChat } from 'agent-chat/widget';
import { useEffect, useRef, useState } from 'react';

export function App() {
  const chat = useRef<AgentChat>(null);
  const [outcome, setOutcome] = useState('');
  const [tasks, setTasks] = useState([
    { id: 't1', title: 'Water the plants', done: false },
    { id: 't2', title: 'Pay the rent', done: false },
  ]);

  // The tools are registered again whenever the state that they read changes. A run carries on meanwhile.
  useEffect(() => {
    function find(id: string) {
      const task = tasks.find((task) => task.id === id);
      if (!task) throw new ToolError(`There is no task ${id}.`);
      return task;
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
      inputSchema: { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] },
      effect: 'idempotent',
      needsApproval: true,
      describe: ({ id }) => `Mark “${find(id).title}” as done`,
      execute({ id }) {
        const found = find(id);
        setTasks((all) => all.map((task) => (task.id === found.id ? { ...task, done: true } : task)));
      },
    });
    const removers = [listTasks, completeTask].map((tool) => chat.current?.registerTool(tool));
    return () => {
      for (const remove of removers) remove?.();
    };
  }, [tasks]);

  return (
    <>
      <h1>Tasks</h1>
      <ul>
        {tasks.map(({ id, title, done }) => (
          <li key={id}>{done ? `${title} (done)` : title}</li>
        ))}
      </ul>
      <p>{outcome}</p>
      <agent-chat
        ref={chat}
        endpoint="/api/agent"
        mode="floating"
        open
        onagent-run-end={({ detail }) => setOutcome(`Last request: ${detail.status}`)}
      />
    </>
  );
}
