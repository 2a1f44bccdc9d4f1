import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readSettings } from '../../demo/build/server/settings.js';
import { findProgram, run } from '../../scripts/find-program.mjs';
import { freePort } from '../browser/support/free-port.js';
import { obtainGpt2File } from './gpt2-file.js';

const { cacheFolder, hub } = readSettings([], {
  ...process.env,
  OPENAI_API_KEY: '',
  OPENAI_BASE_URL: '',
}).model;

/**
 * The model has no chat template. This one lists the tools, and writes calls as Hermes models do.
 * It keeps one sentence of the agent's instructions and drops the dated status, so that
 * the model's prompt is the same on every run.
 */
const template = `{%- if tools %}<|im_start|>system
Tools: {% for tool in tools %}{{ tool.function.name }} {% endfor %}<|im_end|>
{% endif %}
{%- for message in messages %}<|im_start|>{{ message.role }}
{{ (message.content or '').split('.' if message.role == 'system' else '<status>')[0] | trim }}
{%- for call in message.tool_calls or [] %}<tool_call>
{"name": "{{ call.function.name }}", "arguments": {{ call.function.arguments | tojson }}}
</tool_call>
{%- endfor %}<|im_end|>
{% endfor %}
{%- if add_generation_prompt %}<|im_start|>assistant
{% endif %}`;

/** Finds llama-server, or installs it from conda-forge. Gives nothing only where there is no micromamba either. */
export function ensureLlamaServer() {
  const prefix = join(cacheFolder, 'llama.cpp');
  const find = () =>
    findProgram('LLAMA_SERVER_PATH', ['llama-server'], [join(prefix, 'bin', 'llama-server')]);
  const micromamba = findProgram('MICROMAMBA_PATH', ['micromamba'], []);
  if (find() || !micromamba) return find();
  run(micromamba, 'create', '-y', '-q', '-p', prefix, '-c', 'conda-forge', 'llama.cpp=*=cpu*');
  if (!find())
    throw new Error('micromamba could not install llama.cpp. Install it, or set LLAMA_SERVER_PATH.');
  return find();
}

/** Serves the small model on loopback, downloading and converting it the first time. */
export async function startLlamaServer(program, apiKey) {
  const path = await obtainGpt2File({ cacheFolder, hub });
  const port = await freePort();
  const settings = {
    model: path,
    host: '127.0.0.1',
    port,
    threads: 1,
    parallel: 1,
    'ctx-size': 1024,
    'api-key': apiKey,
  };
  const flags = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const child = spawn(program, [...flags, '--jinja', '--chat-template', template], {
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const exited = once(child, 'exit');
  let log = '';
  child.stderr.on('data', (text) => {
    log = (log + text).slice(-2000);
  });
  const stop = () => {
    child.kill('SIGKILL');
    return exited;
  };
  for (let tries = 0; tries < 300 && child.exitCode === null; tries++) {
    const health = await fetch(`http://127.0.0.1:${port}/health`).catch(() => {});
    if (health?.ok) return { baseURL: `http://127.0.0.1:${port}/v1`, stop };
    await sleep(200);
  }
  await stop();
  throw new Error(`llama-server did not start:\n${log}`);
}
