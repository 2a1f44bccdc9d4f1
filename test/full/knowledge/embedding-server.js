import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { cp, readFile, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { makeInPlace } from '../../../demo/build/server/embedded/files/in-place.js';
import { readSettings } from '../../../demo/build/server/settings.js';
import { listen } from '../../integrations/knowledge/listen.js';
import { download } from '../download.js';

const { cacheFolder, hub } = readSettings([], {
  ...process.env,
  OPENAI_API_KEY: '',
  OPENAI_BASE_URL: '',
}).model;

export const modelName = 'Xenova/all-MiniLM-L6-v2';
const longestInput = 256;
const files = [
  ['tokenizer.json', 711_661, 'da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0'],
  ['tokenizer_config.json', 366, '9261e7d79b44c8195c1cada2b453e55b00aeb81e907a6664974b4d7776172ab3'],
  [
    'onnx/model_quantized.onnx',
    22_972_370,
    'afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1',
  ],
];

async function loadRuntime() {
  const manifest = new URL('runtime/', import.meta.url);
  const version = createHash('sha256').update(await readFile(new URL('package-lock.json', manifest)));
  const folder = join(cacheFolder, `embedding-runtime-${version.digest('hex').slice(0, 8)}`);
  if (!existsSync(folder)) {
    await makeInPlace(folder, async (cwd) => {
      await cp(manifest, cwd, { recursive: true });
      const exports =
        "export * from 'onnxruntime-web';\nexport { Tokenizer } from '@huggingface/tokenizers';\n";
      await writeFile(join(cwd, 'index.js'), exports);
      const options = { cwd, stdio: 'inherit', shell: process.platform === 'win32' };
      const { status } = spawnSync('npm', ['ci', '--ignore-scripts', '--no-audit', '--no-fund'], options);
      if (status !== 0) throw new Error('npm could not install the embedding runtime; its message is above.');
    });
  }
  return import(pathToFileURL(join(folder, 'index.js')).href);
}

async function modelFile([name, bytes, sha256]) {
  const path = join(cacheFolder, 'models', `${basename(modelName)}-${basename(name)}`);
  if (!existsSync(path))
    await download({ url: `${hub}/${modelName}/resolve/main/${name}`, bytes, sha256 }, path);
  return readFile(path);
}

/** A real embedding model behind an OpenAI-compatible route on loopback. What it needs goes in the cache folder. */
export async function startEmbeddingServer() {
  const { env, InferenceSession, Tensor, Tokenizer } = await loadRuntime();
  const [vocabulary, settings, weights] = await Promise.all(files.map(modelFile));
  const tokenizer = new Tokenizer(JSON.parse(vocabulary), JSON.parse(settings));
  env.wasm.numThreads = 1;
  const session = await InferenceSession.create(weights);

  /** The mean of the tokens' states, as the model was trained. */
  async function embed(text) {
    const ids = tokenizer.encode(text).ids.slice(0, longestInput);
    const row = (values) => new Tensor('int64', BigInt64Array.from(values, BigInt), [1, ids.length]);
    const { last_hidden_state: states } = await session.run({
      input_ids: row(ids),
      attention_mask: row(ids.map(() => 1)),
      token_type_ids: row(ids.map(() => 0)),
    });
    const mean = new Array(states.dims[2]).fill(0);
    for (const [at, value] of states.data.entries()) mean[at % mean.length] += value / ids.length;
    return mean;
  }

  return listen(async (request) => {
    const { input, model } = await request.json();
    const data = [];
    for (const [index, text] of input.entries())
      data.push({ object: 'embedding', index, embedding: await embed(text) });
    return Response.json({ object: 'list', model, data });
  });
}
