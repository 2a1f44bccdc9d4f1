import { createAgent, memoryJournal } from 'agent-chat';
import { createProxy } from 'agent-chat/proxy';
import { scriptedModel } from 'agent-chat/testing';
import { onTestFinished, vi } from 'vitest';
import { quickRecovery } from '../support.js';

let sites = 0;

/** The part of Web Storage that the SDK uses. */
export function webStorage() {
  const methods = {
    getItem: (key) => items[key] ?? null,
    setItem: (key, value) => Object.assign(items, { [key]: value }),
    removeItem: (key) => delete items[key],
  };
  const items = Object.create(methods);
  return items;
}

/**
 * One browser on a site with the real proxy, reached through a stubbed `fetch`. `site.user` is whom its cookie names,
 * and `site.intercept(route, request)` may answer in the proxy's place.
 */
export function openSite(script = () => 'Hi.', proxyOptions = {}) {
  const model = scriptedModel(script);
  const site = { user: 'alice', journal: memoryJournal(), model, routes: [], name: `site-${++sites}` };
  const proxy = createProxy({
    upstream: { baseURL: 'http://provider.invalid', fetch: model.handler },
    models: { default: 'scripted' },
    allowedOrigins: [],
    auth: (request) => request.headers.has('cookie') && { user: request.headers.get('cookie') },
    ...proxyOptions,
  });
  vi.stubGlobal('localStorage', webStorage());
  vi.stubGlobal('sessionStorage', webStorage());
  vi.stubGlobal('fetch', async (url, init) => {
    const request = new Request(url, init);
    if (site.user) request.headers.set('cookie', site.user);
    const route = url.pathname.slice('/api/'.length);
    site.routes.push(route);
    return (await site.intercept?.(route, request)) ?? proxy(request, { address: '203.0.113.1' });
  });
  onTestFinished(() => vi.unstubAllGlobals());

  /** A page load. */
  site.load = (options) => {
    const { name, journal } = site;
    const agent = createAgent({
      endpoint: 'http://site.invalid/api',
      name,
      journal,
      recovery: quickRecovery,
      ...options,
    });
    onTestFinished(() => agent.close());
    return agent;
  };
  /** Stores a conversation as a page that verifies nobody does. */
  site.store = async (text, { id, ...options } = {}) => {
    const agent = site.load({ endpoint: undefined, model: scriptedModel(() => 'Hi.'), ...options });
    const session = await agent.newSession({ id });
    await session.send(text);
    agent.close();
    return session.id;
  };
  return site;
}

export const titles = async (agent) => (await agent.sessions()).flatMap(({ title }) => title || []);
export const say = async (agent, text) => (await agent.session()).send(text);
export function offline() {
  throw new TypeError('Failed to fetch');
}
