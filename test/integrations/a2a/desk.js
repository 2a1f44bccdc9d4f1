import { randomUUID } from 'node:crypto';
import { memoryJournal } from 'agent-chat';
import { createA2aServer } from 'agent-chat/a2a-server';
import { toNodeListener } from 'agent-chat/proxy/node';
import { scriptedModel } from 'agent-chat/testing';
import { onTestFinished } from 'vitest';
import { call, quickRecovery, tool } from '../../sdk/support.js';
import { listen } from './official-server.js';

export const card = { name: 'Refund Desk', description: 'Handles refunds.' };
export const buyer = 'buyer:east:first';

/** The test's tokens are `user:tenant:detail`. */
export function auth(request) {
  const [user, tenant, token] = request.headers.get('authorization')?.slice(7).split(':') ?? [];
  return user && { user, tenant, token, roles: [token] };
}

export async function serve(script, { tools, agent, ...options } = {}) {
  const model = scriptedModel(script);
  const journal = options.journal ?? memoryJournal();
  const errors = [];
  const settings = { model, tools, recovery: quickRecovery };
  const create = () =>
    createA2aServer({
      card,
      auth,
      journal,
      agent: agent ? (identity) => ({ ...settings, ...agent(identity) }) : settings,
      onError: (error) => errors.push(error.message),
      ...options,
    });
  const desk = { model, errors, handler: create() };
  const { url, close } = await listen(toNodeListener((request) => desk.handler(request)));
  onTestFinished(() => desk.handler.close().then(close));

  const post = (body, as = buyer, headers = {}) =>
    fetch(url, {
      method: 'POST',
      headers: { 'a2a-version': '1.0', ...(as && { authorization: `Bearer ${as}` }), ...headers },
      body: typeof body === 'string' ? body : JSON.stringify({ jsonrpc: '2.0', id: 1, ...body }),
    });
  const rpc = async (method, params, as) => (await post({ method, params }, as)).json();
  return Object.assign(desk, {
    url,
    post,
    rpc,
    async send(text, { as, wait = true, ...fields } = {}) {
      const params = { message: message(text, fields), configuration: { returnImmediately: !wait } };
      const { result, error } = await rpc('SendMessage', params, as);
      return result?.task ?? error;
    },
    stateOf: async ({ id }, as) => (await rpc('GetTask', { id }, as)).result.status.state.slice(11),
    async restart() {
      await desk.handler.close();
      desk.handler = create();
    },
  });
}

export const message = (text, fields) => ({
  messageId: randomUUID(),
  role: 'ROLE_USER',
  parts: [{ text }],
  ...fields,
});
export const refundTool = (more) => tool('refund', 'write', () => 'ok', { needsApproval: true, ...more });
export const refund = (id = 'A-1') => call('refund', { id });
export const answerOf = (task) => task.artifacts[0].parts[0].text;
