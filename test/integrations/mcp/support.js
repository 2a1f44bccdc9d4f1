import { connectMcp } from 'agent-chat/mcp';
import { onTestFinished } from 'vitest';
import { start, tool } from '../../sdk/support.js';
import { serveByHand } from './servers.js';

/** Connects an agent on a scripted model to the site. `run` calls a tool through the gate, and approves it. */
export async function connect(site, options = {}, script = []) {
  onTestFinished(site.close);
  const opened = await start(script, { tools: [tool('own', 'read')] });
  const errors = [];
  const mcp = await connectMcp({
    url: site.url,
    target: opened.agent,
    onError: ({ message }) => errors.push(message),
    ...options,
  });
  onTestFinished(mcp.close);
  const { session } = opened;
  const run = (name, args) => {
    const unsubscribe = session.subscribe(
      ({ pending: [card] }) => card?.kind === 'approval' && session.approve(card.id),
    );
    return session.callTool(name, args).finally(unsubscribe);
  };
  return {
    ...opened,
    mcp,
    errors,
    run,
    names: () =>
      opened.agent
        .tools()
        .map(({ name }) => name)
        .slice(1),
  };
}

export const offered = (name, more) => ({
  name,
  description: `Does ${name}.`,
  inputSchema: { type: 'object' },
  ...more,
});

/** A hand-written server with one tool, `act`. */
export const serveAct = (revision, answer) =>
  serveByHand(revision, { 'tools/list': () => ({ tools: [offered('act')] }), 'tools/call': answer });

export const asRead = { overrides: { act: { effect: 'read' } } };
