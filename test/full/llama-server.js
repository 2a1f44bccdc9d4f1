import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { obtainModelFile } from '../../demo/build/server/embedded/files/model-file.js';
import { readSettings } from '../../demo/build/server/settings.js';
import { findProgram, run } from '../../scripts/find-program.mjs';

const { cacheFolder, hub } = readSettings([], {
  ...process.env,
  OPENAI_API_KEY: '',
  OPENAI_BASE_URL: '',
}).model;

const smallModel = {
  name: 'SmolLM2-135M-Instruct',
  repository: 'HuggingFaceTB/SmolLM2-135M-Instruct',
  file: 'SmolLM2-135M-Instruct-Q8_0.gguf',
  checkpoint: {
    'config.json': { bytes: 861, sha256: '8eb740e8bbe4cff95ea7b4588d17a2432deb16e8075bc5828ff7ba9be94d982a' },
    'tokenizer_config.json': {
      bytes: 3764,
      sha256: '4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df',
    },
    'tokenizer.json': {
      bytes: 2_104_556,
      sha256: '9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c',
    },
    'model.safetensors': {
      bytes: 269_060_552,
      sha256: '5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c',
    },
  },
};

/**
 * The model's own template says nothing of tools. This one lists them, and writes calls as Hermes models do.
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

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Serves the small model on loopback, downloading and converting it the first time. */
export async function startLlamaServer(program, apiKey) {
  const reporter = { say: () => {}, progress: () => () => {} };
  const { path } = await obtainModelFile({ cacheFolder, hub }, reporter, [smallModel]);
  const port = await freePort();
  const settings = {
    model: path,
    host: '127.0.0.1',
    port,
    threads: 1,
    parallel: 1,
    'ctx-size': 4096,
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
