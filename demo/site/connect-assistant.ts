import 'agent-chat';
import type { Agent, AgentSettings, Tool } from 'agent-chat';
import { html, render } from 'lit';
import { instructions, pageContext, starters } from './assistant.js';
import type { DashboardView } from './dashboard-view.js';
import type { SalesStore } from './data/sales-store.js';
import { createSalesTools } from './tools/sales-tools.js';
import { showNotice, slot } from './ui/notices.js';

/** The reply of `GET /api/demo`. */
interface DemoInfo {
  source: 'provider' | 'embedded' | 'scripted';
  model: string;
  agent?: AgentSettings;
}

/** Adds `<agent-chat>` to the page, with the dashboard's tools. */
export async function connectAssistant(store: SalesStore, view: DashboardView) {
  // Once attached, the element carries on any unfinished run, so the settings have to come first.
  const info = await fetchDemoInfo();
  showModel(info);

  const chat = document.createElement('agent-chat') as HTMLElement & {
    agent: Agent;
    registerTool(tool: Tool): void;
  };
  chat.setAttribute('endpoint', '/api/agent');
  chat.setAttribute('heading', 'Sales assistant');
  chat.setAttribute('placeholder', 'Ask about sales, reps or orders');
  Object.assign(chat, {
    instructions,
    starters: Object.values(starters),
    context: () => pageContext(store, view),
  });
  for (const tool of createSalesTools(store, view)) chat.registerTool(tool);
  chat.agent.configure(info?.agent ?? {});

  const wide = matchMedia('(min-width: 1080px)');
  const chooseMode = () => chat.setAttribute('mode', wide.matches ? 'inline' : 'floating');
  wide.addEventListener('change', chooseMode);
  chooseMode();
  slot('assistant').append(chat);
}

async function fetchDemoInfo(): Promise<DemoInfo | undefined> {
  try {
    const response = await fetch('/api/demo');
    return response.ok ? await response.json() : undefined;
  } catch {
    return undefined;
  }
}

function showModel(info?: DemoInfo) {
  if (!info) {
    showNotice('The demo server did not answer.', 'Check that npm start is still running, then reload.');
  } else if (info.source === 'scripted') {
    render(html`Model: <strong>none</strong>`, slot('model'));
    showNotice(
      'Scripted demo.',
      'Replies are fixed and no model is running. The tools and their figures are live.',
    );
  } else {
    const where = info.source === 'embedded' ? 'on this machine' : 'from your provider';
    render(html`Model: <strong>${info.model}</strong>, ${where}`, slot('model'));
  }
}
