import 'agent-chat';
import type { AgentSettings } from 'agent-chat';
import type { AgentChat } from 'agent-chat/widget';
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

  const chat: AgentChat = document.createElement('agent-chat');
  chat.endpoint = '/api/agent';
  // On a phone the open panel covers the banner, so the heading says it too.
  chat.heading = info?.source === 'scripted' ? 'Sales assistant (scripted)' : 'Sales assistant';
  chat.placeholder = 'Ask about sales, reps or orders';
  chat.theme = 'light';
  chat.starters = Object.values(starters);
  chat.instructions = instructions;
  chat.context = () => pageContext(store, view);
  chat.options = info?.agent;
  for (const tool of createSalesTools(store, view)) chat.registerTool(tool);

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
