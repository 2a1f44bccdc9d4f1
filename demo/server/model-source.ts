import type { AgentSettings } from 'agent-chat';
import type { ProxyOptions } from 'agent-chat/proxy';
import { scriptedModel } from 'agent-chat/testing';
import { demoScript } from '../scripted/script.js';
import { openEmbedded } from './embedded/open-embedded.js';
import type { ModelChoice } from './settings.js';

/** What stands behind the proxy. */
export interface ModelSource {
  source: ModelChoice['source'];
  model: string;
  /** One line for the terminal. */
  summary: string;
  /** JSON settings that the page passes to `agent.configure`. */
  agent: AgentSettings;
  upstream: ProxyOptions['upstream'];
}

/** An upstream in this process. It has no port, so nothing can reach it except through the proxy. */
const inProcess = (fetch: (request: Request) => Promise<Response>) => ({
  baseURL: 'http://in-process.invalid/v1',
  fetch,
});

export async function openModelSource(choice: ModelChoice): Promise<ModelSource> {
  if (choice.source === 'provider') {
    const { source, model, baseURL, apiKey } = choice;
    const summary = `${model} at ${new URL(baseURL).host}`;
    return { source, model, summary, agent: {}, upstream: { baseURL, apiKey } };
  }
  if (choice.source === 'scripted') {
    return {
      source: 'scripted',
      model: 'scripted',
      summary: 'none; fixed replies to the starter prompts',
      agent: {},
      upstream: inProcess(scriptedModel(demoScript()).handler),
    };
  }
  const { name, agent, handler, timeoutMs } = await openEmbedded(choice);
  return {
    source: 'embedded',
    model: name,
    summary: `${name} on this machine. The first reply is the slowest, as the model reads its instructions.`,
    agent,
    upstream: { ...inProcess(handler), timeoutMs },
  };
}
