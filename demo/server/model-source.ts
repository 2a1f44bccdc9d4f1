import type { AgentSettings } from 'agent-chat';
import type { ProxyOptions } from 'agent-chat/proxy';
import { scriptedModel } from 'agent-chat/testing';
import type { ModelStatus } from '../model-status.js';
import { demoScript } from '../scripted/script.js';
import { defaultMaxTokens } from './embedded/completions.js';
import { embeddedSettings, openEmbedded, patienceMs } from './embedded/open-embedded.js';
import type { ModelChoice } from './settings.js';

/** The model behind one of the demo's proxies. */
export interface ModelSource {
  status(): ModelStatus;
  /** The settings of an agent that runs on the server. */
  agent: AgentSettings;
  proxy: Pick<ProxyOptions, 'upstream' | 'models' | 'maxOutputTokens'>;
}

/** An upstream in this process. It has no port, so nothing can reach it except through the proxy. */
const inProcess = (fetch: (request: Request) => Promise<Response>) => ({
  baseURL: 'http://in-process.invalid/v1',
  fetch,
});

export const scriptedSource = (): ModelSource => ({
  status: () => ({ state: 'ready', source: 'scripted', model: 'scripted', agent: {} }),
  agent: {},
  proxy: { upstream: inProcess(scriptedModel(demoScript()).handler), models: { default: 'scripted' } },
});

/** Returns at once, and says in the terminal what it chose. The embedded model gets ready afterwards. */
export function openModelSource(choice: ModelChoice): ModelSource {
  if (choice.source === 'scripted') {
    console.log('Model: none; fixed replies to the starter prompts');
    return scriptedSource();
  }
  if (choice.source === 'provider') {
    const { source, model, baseURL, apiKey } = choice;
    console.log(`Model: ${model} at ${new URL(baseURL).host}`);
    return {
      status: () => ({ state: 'ready', source, model, agent: {} }),
      agent: {},
      proxy: { upstream: { baseURL, apiKey }, models: { default: model } },
    };
  }
  const { status, handler } = openEmbedded(choice);
  return {
    status,
    agent: embeddedSettings,
    proxy: {
      upstream: { ...inProcess(handler), timeoutMs: patienceMs },
      models: { default: 'embedded' },
      maxOutputTokens: defaultMaxTokens,
    },
  };
}
