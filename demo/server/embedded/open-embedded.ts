import { constants } from 'node:os';
import type { AgentSettings } from 'agent-chat';
import type { ModelStatus } from '../../model-status.js';
import type { EmbeddedChoice } from '../settings.js';
import { completionsHandler } from './completions.js';
import { loadEngine } from './engine.js';
import { obtainModelFile } from './files/model-file.js';
import { createReporter } from './files/progress.js';
import { loadRuntime } from './files/runtime.js';

const otherWays = `The page offers a scripted tour. For a real model:
  1. Set OPENAI_API_KEY or OPENAI_BASE_URL (and OPENAI_MODEL), in the environment or .env.
  2. Or give a GGUF file of your own: npm start -- --model-file <path>`;

/** On a CPU the model is silent for minutes while it reads. The proxy's keep-alives cover the SDK's `stallMs`. */
export const patienceMs = 60 * 60_000;

export const embeddedSettings: AgentSettings = { limits: { runTimeoutMs: patienceMs, modelCalls: 12 } };

/** Starts to fetch and load the embedded model. Until `status` says that it is ready, `handler` refuses. */
export function openEmbedded(choice: EmbeddedChoice) {
  let status = (): ModelStatus => ({ state: 'preparing', progress: { activity: 'Looking for a model' } });
  let handler: ReturnType<typeof completionsHandler> | undefined;
  const reporter = createReporter(console.log, (progress) => {
    status = () => ({ state: 'preparing', progress });
  });

  async function prepare(): Promise<void> {
    const runtime = () => loadRuntime(choice.cacheFolder, reporter);
    const { name, path } = await obtainModelFile(choice, { reporter, runtime });
    const library = await runtime();
    reporter.begin(`Loading ${name}`);
    const engine = await loadEngine(library, path);
    // The rest of the context is for the system prompt, the tools and the reply.
    const historyTokens = Math.max(500, Math.floor((engine.contextSize - 4000) * 0.6));
    const agent = { ...embeddedSettings, historyTokens };
    handler = completionsHandler(engine);
    status = () => ({
      state: 'ready',
      source: 'embedded',
      model: name,
      agent,
      readPercent: engine.readPercent(),
    });
    console.log(`${name} is ready, on this machine.`);
  }

  // A signal's default action skips the exit listeners that remove half-written files.
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
  const exit = (signal: NodeJS.Signals) => process.exit(128 + constants.signals[signal]);
  for (const signal of signals) process.on(signal, exit);
  prepare()
    .catch(({ message: cause }: Error) => {
      status = () => ({ state: 'unavailable', cause });
      console.error(`The embedded model could not be started. ${cause}\n${otherWays}`);
    })
    .finally(() => {
      for (const signal of signals) process.off(signal, exit);
    });

  const notReady = { code: 'model_not_ready', message: 'The embedded model is not ready. Reload the page.' };
  return {
    status: () => status(),
    handler: async (request: Request) =>
      handler?.(request) ?? Response.json({ error: notReady }, { status: 400 }),
  };
}
