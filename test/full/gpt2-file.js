import { existsSync } from 'node:fs';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { encodeHeader, encodeTensor } from '../../demo/build/server/embedded/files/gguf.js';
import { makeInPlace } from '../../demo/build/server/embedded/files/in-place.js';
import { download } from './download.js';

const repository = 'distilbert/distilgpt2';
const checkpoint = {
  'config.json': { bytes: 762, sha256: '4ec5947c1d59fee6212cdf3b0ec1a53eac02092554c5ff0a733488cbd2c64f3a' },
  'tokenizer.json': {
    bytes: 1_355_256,
    sha256: '8414cab924d8b9b33013f0d221c5862f365ee9be39c5c2bfae8a5a9e970478a6',
  },
  'model.safetensors': {
    bytes: 352_824_413,
    sha256: 'e1ff18884359fe8beb795a5f414feb85a6ce3d929ad019c0d958c039d2b94a1b',
  },
};

const tensorNames = {
  wte: 'token_embd',
  wpe: 'position_embd',
  ln_f: 'output_norm',
  ln_1: 'attn_norm',
  'attn.c_attn': 'attn_qkv',
  'attn.c_proj': 'attn_output',
  ln_2: 'ffn_norm',
  'mlp.c_fc': 'ffn_up',
  'mlp.c_proj': 'ffn_down',
};

/** The path of DistilGPT2 as a Q8_0 GGUF file, which is downloaded and converted the first time. */
export async function obtainGpt2File({ cacheFolder, hub }) {
  const sources = join(cacheFolder, 'models', 'distilgpt2');
  const path = `${sources}-Q8_0.gguf`;
  if (existsSync(path)) return path;
  const files = [];
  for (const [name, file] of Object.entries(checkpoint)) {
    await download({ url: `${hub}/${repository}/resolve/main/${name}`, ...file }, join(sources, name));
    files.push(await readFile(join(sources, name)));
  }
  const [config, tokenizer, weights] = files;
  const tensors = tensorsOf(weights);
  const header = encodeHeader(metadataOf(JSON.parse(config), JSON.parse(tokenizer)), tensors);
  const data = tensors.map((tensor) => encodeTensor(tensor.values, tensor));
  await makeInPlace(path, (temporary) => writeFile(temporary, [header, ...data]));
  await rm(sources, { recursive: true });
  return path;
}

function tensorsOf(weights) {
  const start = 8 + Number(weights.readBigUInt64LE());
  return Object.entries(JSON.parse(weights.subarray(8, start))).flatMap(([storedName, stored]) => {
    const [, layer, part, kind] = storedName.match(/^transformer\.(?:h\.(\d+)\.)?(.+)\.(\w+)$/) ?? [];
    // What is left out is the file's own metadata, and the attention masks.
    if (!tensorNames[part]) return [];
    const [from, to] = stored.data_offsets.map((offset) => weights.byteOffset + start + offset);
    const tensor = { shape: stored.shape, values: new Float32Array(weights.buffer.slice(from, to)) };
    const name = `${layer ? `blk.${layer}.` : ''}${tensorNames[part]}.${kind}`;
    // GPT-2 keeps a row for each input of a layer, and llama.cpp one for each output.
    return { name, ...(layer && stored.shape.length === 2 ? transposed(tensor) : tensor) };
  });
}

function transposed({ shape: [rows, columns], values }) {
  return {
    shape: [columns, rows],
    values: values.map((_, index) => values[(index % rows) * columns + Math.floor(index / rows)]),
  };
}

function metadataOf(config, { model }) {
  const tokens = [];
  for (const [token, id] of Object.entries(model.vocab)) tokens[id] = token;
  const [normal, control] = [1, 3];
  return {
    'general.architecture': 'gpt2',
    'gpt2.context_length': { uint32: config.n_ctx },
    'gpt2.embedding_length': { uint32: config.n_embd },
    'gpt2.feed_forward_length': { uint32: 4 * config.n_embd },
    'gpt2.block_count': { uint32: config.n_layer },
    'gpt2.attention.head_count': { uint32: config.n_head },
    'gpt2.attention.layer_norm_epsilon': { float32: config.layer_norm_epsilon },
    'tokenizer.ggml.model': 'gpt2',
    'tokenizer.ggml.pre': 'gpt-2',
    'tokenizer.ggml.tokens': tokens,
    'tokenizer.ggml.token_type': {
      int32s: tokens.map((_, id) => (id === config.eos_token_id ? control : normal)),
    },
    'tokenizer.ggml.merges': model.merges,
    'tokenizer.ggml.bos_token_id': { uint32: config.bos_token_id },
    'tokenizer.ggml.eos_token_id': { uint32: config.eos_token_id },
  };
}
