import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { AgentCard, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from '@a2a-js/sdk';
import { AgentEvent, DefaultRequestHandler, InMemoryTaskStore } from '@a2a-js/sdk/server';
import { jsonRpcHandler, restHandler, UserBuilder } from '@a2a-js/sdk/server/express';
import express from 'express';

/** Serves a Node listener on loopback. */
export async function listen(listener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const cut = () => server.closeAllConnections();
  const close = () => {
    server.close();
    cut();
  };
  return { url: `http://127.0.0.1:${server.address().port}`, cut, close };
}

export const cardFor = (url, { streaming = true, binding = 'JSONRPC' } = {}) => ({
  name: 'Compliance Desk',
  description: 'Reviews reports.',
  version: '1.0.0',
  supportedInterfaces: [{ url, protocolBinding: binding, protocolVersion: '1.0' }],
  capabilities: { streaming },
  skills: [
    { id: 'review', name: 'Review', description: 'Checks a report against policy.', tags: ['review'] },
  ],
});

/**
 * The official SDK's server around `work`, which gets each message and the means to report on its task.
 * `gate` is middleware that sees each request first.
 */
export async function officialServer(work, { gate, ...cardOptions } = {}) {
  const app = express();
  const server = await listen(app);
  const seen = { messages: [], cancelled: [], requests: [] };
  const contexts = new Map();
  const publisher = (bus, taskId, contextId = contexts.get(taskId)) => ({
    status(state, text) {
      const message = text && { messageId: randomUUID(), role: 'ROLE_AGENT', parts: [{ text }] };
      const status = { state: `TASK_STATE_${state}`, message };
      bus.publish(AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ taskId, contextId, status })));
    },
    artifact(parts, append = false, artifactId = 'result') {
      const event = { taskId, contextId, artifact: { artifactId, parts }, append };
      bus.publish(AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON(event)));
    },
  });
  const executor = {
    async execute({ taskId, contextId, userMessage, task }, bus) {
      const text = userMessage.parts[0].content.value;
      seen.messages.push({ text, taskId, contextId, messageId: userMessage.messageId });
      contexts.set(taskId, contextId);
      const status = { state: 'TASK_STATE_SUBMITTED' };
      bus.publish(AgentEvent.task(task ?? Task.fromJSON({ id: taskId, contextId, status })));
      await work({ text, isAnswer: !!task, ...publisher(bus, taskId) });
    },
    async cancelTask(taskId, bus) {
      publisher(bus, taskId).status('CANCELED');
    },
  };
  const card = cardFor(`${server.url}/rpc`, cardOptions);
  const requestHandler = new DefaultRequestHandler(
    AgentCard.fromJSON(card),
    new InMemoryTaskStore(),
    executor,
  );
  app.use(express.json(), (request, response, next) => {
    const { method, params } = request.body ?? {};
    seen.requests.push({ method: method ?? request.method, authorization: request.headers.authorization });
    if (method === 'CancelTask') seen.cancelled.push(params.id);
    return gate ? gate(request, response, next) : next();
  });
  app.get('/.well-known/agent-card.json', (_request, response) => response.json(card));
  const handler = cardOptions.binding === 'HTTP+JSON' ? restHandler : jsonRpcHandler;
  app.use('/rpc', handler({ requestHandler, userBuilder: UserBuilder.noAuthentication }));
  return { ...server, ...seen };
}
