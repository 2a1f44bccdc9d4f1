import { createAgent } from 'agent-chat';
import { createSessionServer } from 'agent-chat/server';
import { httpJournal } from 'agent-chat/sync';
import { scriptedModel } from 'agent-chat/testing';
import { onTestFinished, vi } from 'vitest';
import { quickRecovery } from '../support.js';

export const url = 'http://127.0.0.1/sessions';
export const lost = () => Promise.reject(new TypeError('fetch failed'));

/**
 * A real session server behind `fetch`, and devices that share nothing else. A device's `line(route, deliver, body)`
 * stands between it and the server.
 */
export function openNetwork(serverOptions) {
  const auth = ({ headers }) => ({ user: headers.get('x-user') || undefined });
  const server = createSessionServer({ auth, database: ':memory:', onWarning() {}, ...serverOptions });
  const devices = [];
  vi.stubGlobal('BroadcastChannel', undefined);
  vi.stubGlobal('fetch', async (address, init) => {
    const request = new Request(address, init);
    const device = devices[request.headers.get('x-device')];
    const route = request.url.split('/').at(-1);
    if (route === 'tail') device?.tails.push(new AbortController());
    const signal =
      route === 'tail' && device ? AbortSignal.any([init.signal, device.tails.at(-1).signal]) : undefined;
    const deliver = () => server(new Request(request, { signal }));
    return device?.line ? device.line(route, deliver, JSON.parse(init.body)) : deliver();
  });
  onTestFinished(async () => {
    for (const { agent } of devices) agent.close();
    await server.close();
    vi.unstubAllGlobals();
  });

  function device(script = [], { user = 'alice', recovery, ...options } = {}) {
    const number = String(devices.length);
    const headers = () => ({ 'x-user': own.user, 'x-device': number });
    const model = scriptedModel(script);
    const agent = createAgent({
      model,
      journal: httpJournal({ url, headers }),
      recovery: { ...quickRecovery, takeoverMs: 100, ...recovery },
      ...options,
    });
    const own = {
      agent,
      model,
      user,
      tails: [],
      unplug() {
        own.line = lost;
        for (const tail of own.tails) tail.abort();
      },
      plugIn() {
        own.line = undefined;
      },
    };
    devices.push(own);
    return own;
  }

  /** The types of the records that the server has, by session. */
  async function stored(user = 'alice') {
    const sessions = [];
    for await (const { records } of server.exportUser({ user }))
      sessions.push(records.map(({ type }) => type));
    return sessions;
  }
  return { server, device, stored };
}

/** Cuts a device off at its first append of this type of record: before the server has it, or after. */
export function cutAt(device, type, moment) {
  device.line = async (_, deliver, { records }) => {
    if (!records?.some((record) => record.type === type)) return deliver();
    if (moment === 'after') await deliver();
    device.unplug();
    return lost();
  };
}
