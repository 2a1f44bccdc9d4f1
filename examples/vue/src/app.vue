<script setup lang="ts">
import { defineTool, ToolError } from 'agent-chat';
import 'agent-chat/widget';
import { ref } from 'vue';

const outcome = ref('');
const tasks = ref([
  { id: 't1', title: 'Water the plants', done: false },
  { id: 't2', title: 'Pay the rent', done: false },
]);

function find(id: string) {
  const task = tasks.value.find((task) => task.id === id);
  if (!task) throw new ToolError(`There is no task ${id}.`);
  return task;
}

const listTasks = defineTool({
  name: 'listTasks',
  description: 'List all tasks, each with its id, its title and whether it is done.',
  effect: 'read',
  execute: () => tasks.value,
});

const completeTask = defineTool({
  name: 'completeTask',
  description: 'Mark one task as done.',
  inputSchema: { type: 'object', properties: { id: { type: 'string' } }, required: ['id'] },
  effect: 'idempotent',
  needsApproval: true,
  describe: ({ id }) => `Mark “${find(id).title}” as done`,
  execute({ id }) {
    find(id).done = true;
  },
});

const options = { tools: [listTasks, completeTask] };
</script>

<template>
  <h1>Tasks</h1>
  <ul>
    <li v-for="{ id, title, done } in tasks" :key="id">{{ done ? `${title} (done)` : title }}</li>
  </ul>
  <p>{{ outcome }}</p>
  <agent-chat endpoint="/api/agent" mode="floating" open :options="options" @agent-run-end="outcome = `Last request: ${$event.detail.status}`" />
</template>
