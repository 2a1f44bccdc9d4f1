import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { parse } from 'dotenv';
import { decodeText } from '#decode-text';

export const help = `Usage: npm start -- [options]

  --port <number>      Default: PORT, or 4173. 0 takes any free port
  --scripted           Play fixed replies to the starter prompts, with no model
  --model-file <path>  Run this GGUF file as the embedded model. Default: AGENT_CHAT_MODEL_FILE
  -h, --help

With OPENAI_API_KEY or OPENAI_BASE_URL (and OPENAI_MODEL), in the environment or .env, the demo uses that
provider. With neither, it downloads an open model once and runs it on this machine. See docs/demo.md.`;

export interface EmbeddedChoice {
  source: 'embedded';
  modelFile: string | undefined;
  cacheFolder: string;
  hub: string;
}

export type ModelChoice =
  | { source: 'scripted' }
  | { source: 'provider'; baseURL: string; apiKey: string | undefined; model: string }
  | EmbeddedChoice;

type Environment = Record<string, string | undefined>;

/** The environment over the file's variables. The file cannot change the process's own environment. */
export function withEnvFile(path: string, env: Environment): Environment {
  if (!existsSync(path)) return env;
  const { text, legacyEncoding } = decodeText(readFileSync(path)) ?? {};
  if (text === undefined) throw new Error('.env is not text. Save it as UTF-8.');
  if (legacyEncoding) console.warn(`.env was read as ${legacyEncoding}. To be sure, save it as UTF-8.`);
  const fromFile = parse(text);
  // dotenv skips a line that it cannot read. Without its base URL, another provider's key would go to OpenAI.
  for (const [, name = ''] of text.matchAll(/^[^#=\n]*?\b(OPENAI_\w+)/gim)) {
    if (!(name.toUpperCase() in fromFile))
      throw new Error(`.env has a line that cannot be read. Write it as ${name.toUpperCase()}=value.`);
  }
  return { ...fromFile, ...env };
}

/** Throws an error whose message is fit to print. */
export function readSettings(
  args: string[],
  env: Environment,
): { port: number; model: ModelChoice } | 'help' {
  const { values } = parseArgs({
    args,
    options: {
      port: { type: 'string' },
      scripted: { type: 'boolean' },
      'model-file': { type: 'string' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  if (values.help) return 'help';
  const port = Number(values.port || env.PORT || 4173);
  if (!Number.isInteger(port) || port < 0 || port > 65_535) {
    throw new Error('--port (PORT) must be a whole number from 0 to 65535.');
  }
  if (values.scripted) return { port, model: { source: 'scripted' } };
  const hasProvider = (env.OPENAI_API_KEY || env.OPENAI_BASE_URL) && !values['model-file'];
  return { port, model: hasProvider ? provider(env) : embedded(values['model-file'], env) };
}

function provider(env: Environment): ModelChoice {
  const baseURL = env.OPENAI_BASE_URL || 'https://api.openai.com/v1';
  if (!/^https?:\/\//.test(baseURL) || !URL.canParse(baseURL)) {
    throw new Error('OPENAI_BASE_URL must be an http(s) URL, such as https://api.openai.com/v1.');
  }
  return {
    source: 'provider',
    baseURL,
    apiKey: env.OPENAI_API_KEY || undefined,
    model: env.OPENAI_MODEL || 'gpt-6-luna',
  };
}

function embedded(flag: string | undefined, env: Environment): EmbeddedChoice {
  const file = flag || env.AGENT_CHAT_MODEL_FILE;
  const caches = env.XDG_CACHE_HOME || env.LOCALAPPDATA || join(homedir(), '.cache');
  // npm runs scripts from the package's folder, and keeps the one the user was in as INIT_CWD.
  const from = env.INIT_CWD ?? '.';
  return {
    source: 'embedded',
    modelFile: file ? resolve(from, file) : undefined,
    cacheFolder: resolve(from, env.AGENT_CHAT_CACHE || join(caches, 'agent-chat')),
    hub: (env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/$/, ''),
  };
}
