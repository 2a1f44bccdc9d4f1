<script setup lang="ts">
import { defineTool } from 'agent-chat';
import 'agent-chat/widget';
import { ref } from 'vue';

const outcome = ref('');
/** Null while nobody is signed in. */
const tasks = ref<string[] | null>([]);
const isOffline = ref(false);

async function load() {
  const response = await fetch('/api/tasks').catch(() => undefined);
  isOffline.value = !response;
  if (response) tasks.value = response.ok ? await response.json() : null;
}

const listTasks = defineTool({
  name: "listTasks",
  description: "List the titles of all tasks.",
  effect: "read",
  execute: () => fetch("/api/tasks"),
});

const addTask = defineTool({
  name: "addTask",
  description: "Add one task.",
  inputSchema: { type: 'object', properties: { title: { type: 'string' } }, required: ['title'] },
  describe: ({ title }) => `Add “${title}”`,
  execute: (task) =>
    fetch("/api/tasks", { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(task) }),
});

const options = { tools: [listTasks, addTask] };
load();
</script>

<template>
  <h1>Tasks</h1>
  <p v-if="isOffline" role="alert">The tasks could not be loaded.</p>
  <form v-if="tasks" method="post" action="/api/sign-out"><button type="submit">Sign out</button></form>
  <form v-else method="post" action="/api/sign-in">
    <label>Name <input name="name" placeholder="ada or bob"></label>
    <label>Password <input name="password" type="password" placeholder="lamp or vase"></label>
    <button type="submit">Sign in</button>
  </form>
  <ul>
    <li v-for="(title, index) in tasks" :key="index">{{ title }}</li>
  </ul>
  <p>{{ outcome }}</p>
  <agent-chat endpoint="/api/agent" mode="floating" open :options="options" @agent-tool-end="load" @agent-user-change="load" @agent-run-end="outcome = `Last request: ${$event.detail.status}`" />
</template>
