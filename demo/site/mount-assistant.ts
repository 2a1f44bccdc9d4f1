import 'agent-chat';
import type { AgentOptions, AgentSettings } from 'agent-chat';
import type { AgentChat, Renderers } from 'agent-chat/widget';
import { html, render } from 'lit';
import { showNotice, slot } from './ui/notices.js';

/** The reply of `GET /api/demo`. */
interface DemoInfo {
  source: 'provider' | 'embedded' | 'scripted';
  model: string;
  agent?: AgentSettings;
}

interface Assistant {
  heading: string;
  placeholder: string;
  starters: readonly string[];
  options: AgentOptions;
  renderers?: Renderers;
}

/** Adds `<agent-chat>` to the page, with the settings that the server's model needs. */
export async function mountAssistant({ heading, placeholder, starters, options, renderers }: Assistant) {
  // Once attached, the element carries on any unfinished run, so the settings have to come first.
  const info = await fetchDemoInfo();
  showModel(info);

  const chat: AgentChat = document.createElement('agent-chat');
  chat.endpoint = '/api/agent';
  // On a phone the open panel covers the banner, so the heading says it too.
  chat.heading = info?.source === 'scripted' ? `${heading} (scripted)` : heading;
  chat.placeholder = placeholder;
  chat.theme = 'light';
  chat.starters = starters;
  chat.renderers = renderers;
  chat.options = { ...options, ...info?.agent };

  const wide = matchMedia('(min-width: 1080px)');
  const chooseMode = () => chat.setAttribute('mode', wide.matches ? 'inline' : 'floating');
  wide.addEventListener('change', chooseMode);
  chooseMode();
  slot('assistant').append(chat);
  return chat;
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
