import { type AgentOptions, callEndpoint, createAgent, type ModelRequest, memoryJournal } from 'agent-chat';
import type { AgentChat, Renderers } from 'agent-chat/widget';
import { html } from 'lit';
import { t } from '../language.js';
import { awaitModel, showReading } from './model-notice.js';
import { isTouring } from './tour.js';
import { showNotice, slot } from './ui/notices.js';
import 'agent-chat';

interface Assistant {
  heading: string;
  placeholder: string;
  starters: AgentChat['starters'];
  options: AgentOptions;
  renderers?: Renderers;
}

/** Adds `<agent-chat>` to the page once there is a model or the tour, with the settings that it needs. */
export async function mountAssistant({ heading, placeholder, starters, options, renderers }: Assistant) {
  // Once attached, the element carries on any unfinished run, so the settings have to come first.
  const { source, agent } = await awaitModel();
  const endpoint = isTouring ? '/api/tour' : '/api/agent';
  // Under another name, the tour's conversations are stored apart from the model's.
  const settings = { ...options, ...agent, ...(isTouring && { name: `${options.name ?? 'sales'}-tour` }) };
  if (source === 'embedded') void showReading(readAhead(endpoint, settings));

  const chat: AgentChat = document.createElement('agent-chat');
  chat.endpoint = endpoint;
  chat.setAttribute('sync', '/api/sessions');
  // On a phone the open panel covers the banner, so the heading says it too, where no ellipsis can hide it.
  chat.heading = source === 'scripted' ? t('Scripted: ', '预设回复：') + heading : heading;
  chat.placeholder = placeholder;
  chat.starters = starters;
  chat.renderers = renderers;
  chat.options = settings;

  const wide = matchMedia('(min-width: 1080px)');
  const chooseMode = () => chat.setAttribute('mode', wide.matches ? 'inline' : 'floating');
  wide.addEventListener('change', chooseMode);
  chooseMode();
  slot('assistant').append(chat);
  chat.addEventListener('agent-feedback', pointToSupport);
  chat.addEventListener('agent-report', pointToSupport);
  return chat;
}

function pointToSupport() {
  if (document.getElementById('to-support')) return;
  showNotice(
    t('Staff can now read your feedback.', '员工现在可以看到你的反馈。'),
    html`<a id="to-support" href="/support">${t('See it as they do', '以员工身份查看')}</a>`,
  );
}

/** What an agent with these options sends first. It is asked of one that is stopped there, and stores nothing. */
function firstRequest(options: AgentOptions): Promise<ModelRequest> {
  return new Promise((resolve, reject) => {
    const model = {
      stream(request: ModelRequest): never {
        resolve(request);
        agent.close();
        throw new Error('Only the request was wanted.');
      },
    };
    const agent = createAgent({ ...options, name: 'read-ahead', journal: memoryJournal(), model });
    agent
      .newSession()
      .then((session) => session.send('Hello'))
      .then(reject, reject);
  });
}

/** Has the embedded model read the system prompt and the tools, which takes minutes on a CPU, before it is asked. */
async function readAhead(endpoint: string, options: AgentOptions): Promise<void> {
  const { messages, tools } = await firstRequest(options);
  const body = {
    model: 'default',
    messages: messages.filter(({ role }) => role === 'system'),
    tools,
    stream: true,
  };
  const response = await callEndpoint({ endpoint }, 'chat/completions', body, {
    signal: new AbortController().signal,
  });
  await response.text();
}
