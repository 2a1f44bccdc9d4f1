import { constants } from 'node:os';
import type { AgentSettings } from 'agent-chat';
import type { EmbeddedChoice } from '../settings.js';
import { completionsHandler } from './chat/completions.js';
import { dialectFor } from './chat/dialect.js';
import { loadEngine } from './engine.js';
import { obtainModelFile } from './files/model-file.js';
import { terminalReporter } from './files/progress.js';
import { loadRuntime } from './files/runtime.js';

const options = `The demo can run in three ways:
  1. A provider: set OPENAI_API_KEY or OPENAI_BASE_URL (and OPENAI_MODEL), in the environment or .env.
  2. A GGUF file of your own: npm start -- --model-file <path>
  3. Fixed replies to the starter prompts, with no model: npm start -- --scripted`;

const minutes = 60_000;

/** Fetches and loads the embedded model. If that fails, the error says why and what else can be done. */
export async function openEmbedded(choice: EmbeddedChoice) {
  // A signal's default action skips the exit listeners that remove half-written files.
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
  const exit = (signal: NodeJS.Signals) => process.exit(128 + constants.signals[signal]);
  for (const signal of signals) process.on(signal, exit);

  const reporter = terminalReporter(process.stdout);
  try {
    const { name, path } = await obtainModelFile(choice, reporter);
    const runtime = await loadRuntime(choice.cacheFolder, reporter);
    reporter.say(`Loading ${path}`);
    const engine = await loadEngine(runtime, path);
    const { guided } = dialectFor(engine.chatTemplate);
    const agent: AgentSettings = {
      // The rest of the context is for the system prompt, the tools, the examples and the reply.
      historyTokens: Math.max(500, Math.floor((engine.contextSize - 4000) * 0.6)),
      // Naming a step before choosing its tool is what keeps a small model on course.
      planning: guided ? 'always' : 'auto',
      // A guided model makes no direct calls, and a question is one.
      questions: !guided,
      limits: { runTimeoutMs: 30 * minutes, modelCalls: 12 },
    };
    return { name, agent, handler: completionsHandler(engine), timeoutMs: 15 * minutes };
  } catch (error) {
    throw new Error(`\nThe embedded model could not be started. ${(error as Error).message}\n\n${options}`);
  } finally {
    for (const signal of signals) process.off(signal, exit);
  }
}
