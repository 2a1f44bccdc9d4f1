import { open, readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { encodeHeader, encodeTensor, type Quantization, type Value } from './gguf.js';

interface StoredTensor {
  dtype: string;
  shape: number[];
  data_offsets: [start: number, end: number];
}

const tensorNames: Record<string, string> = {
  embed_tokens: 'token_embd',
  norm: 'output_norm',
  lm_head: 'output',
  input_layernorm: 'attn_norm',
  'self_attn.q_proj': 'attn_q',
  'self_attn.k_proj': 'attn_k',
  'self_attn.v_proj': 'attn_v',
  'self_attn.o_proj': 'attn_output',
  post_attention_layernorm: 'ffn_norm',
  'mlp.gate_proj': 'ffn_gate',
  'mlp.up_proj': 'ffn_up',
  'mlp.down_proj': 'ffn_down',
};

/**
 * Q4_0 is the format that llama.cpp runs fastest on a CPU. The embeddings, which are also the output layer, and
 * the small key and value matrices lose most by it, so they keep 8 bits.
 */
const quantizationOf = (name: string): Quantization =>
  /^(token_embd|output)\.|attn_[kv]\./.test(name) ? 'Q8_0' : 'Q4_0';

/** Writes the SmolLM3 checkpoint in `folder` (bfloat16 safetensors) as a GGUF file, one tensor at a time. */
export async function convertToGguf(folder: string, path: string, onProgress?: (bytesRead: number) => void) {
  const { metadata, headSize } = await readMetadata(folder);
  const shards = (await readdir(folder)).filter((name) => name.endsWith('.safetensors')).sort();
  const tensors = (await Promise.all(shards.map((name) => listTensors(join(folder, name))))).flat();

  const output = await open(path, 'w');
  try {
    await output.writeFile(encodeHeader(metadata, tensors));
    let done = 0;
    for (const tensor of tensors) {
      const bytes = await read(tensor.shard, tensor.position, tensor.length);
      const values = widen(bytes, tensor.shape, /attn_[qk]\./.test(tensor.name) ? headSize : undefined);
      await output.writeFile(encodeTensor(values, tensor));
      done += bytes.length;
      onProgress?.(done);
    }
    await output.sync();
  } finally {
    await output.close();
  }
}

async function listTensors(shard: string) {
  const indexLength = Number((await read(shard, 0, 8)).readBigUInt64LE());
  const { __metadata__: _, ...index } = JSON.parse(String(await read(shard, 8, indexLength)));
  return Object.entries<StoredTensor>(index).map(([storedName, { dtype, shape, data_offsets: offsets }]) => {
    if (dtype !== 'BF16') throw new Error(`${storedName} is ${dtype}; only BF16 can be converted.`);
    const name = ggufName(storedName);
    const [position, length] = [8 + indexLength + offsets[0], offsets[1] - offsets[0]];
    return { name, shape, quantization: quantizationOf(name), shard, position, length };
  });
}

async function read(path: string, position: number, length: number): Promise<Buffer> {
  const file = await open(path);
  const { buffer, bytesRead } = await file
    .read(Buffer.allocUnsafeSlow(length), 0, length, position)
    .finally(() => file.close());
  if (bytesRead < length) throw new Error(`${path} is shorter than its index says.`);
  return buffer;
}

function ggufName(name: string): string {
  const [, layer, part = ''] = name.match(/^(?:model\.)?(?:layers\.(\d+)\.)?(.+)\.weight$/) ?? [];
  if (!tensorNames[part]) throw new Error(`${name} is not a tensor of a Llama-shaped model.`);
  return `${layer ? `blk.${layer}.` : ''}${tensorNames[part]}.weight`;
}

/**
 * bfloat16 is the top half of a float32. Transformers rotates row i of an attention head with row
 * i + headSize / 2 and llama.cpp rotates neighbours, so the query and key rows are interleaved.
 */
function widen(bytes: Buffer, shape: number[], headSize: number | undefined): Float32Array {
  const source = new Uint16Array(bytes.buffer, bytes.byteOffset, bytes.length / 2);
  const bits = new Uint32Array(source.length);
  const width = shape.at(-1) ?? source.length;
  for (let row = 0; row < source.length / width; row++) {
    const within = headSize ? row % headSize : 0;
    const from = (row - within + (within >> 1) + ((within & 1) * (headSize ?? 0)) / 2) * width;
    for (let i = 0; i < width; i++) bits[row * width + i] = (source[from + i] as number) << 16;
  }
  return new Float32Array(bits.buffer);
}

async function readMetadata(folder: string): Promise<{ metadata: Record<string, Value>; headSize: number }> {
  const json = async (name: string) => JSON.parse(await readFile(join(folder, name), 'utf8'));
  const config = await json('config.json');
  const { model, added_tokens: added } = await json('tokenizer.json');
  const template = await readFile(join(folder, 'chat_template.jinja'), 'utf8');

  const tokens: string[] = [];
  for (const [token, id] of Object.entries<number>(model.vocab)) tokens[id] = token;
  const [normal, control, userDefined] = [1, 3, 4];
  const kinds = tokens.map(() => normal);
  for (const { id, content, special } of added) {
    tokens[id] = content;
    kinds[id] = special ? control : userDefined;
  }

  const headSize = config.hidden_size / config.num_attention_heads;
  const metadata: Record<string, Value> = {
    'general.architecture': 'smollm3',
    'general.file_type': { uint32: 2 },
    'general.quantization_version': { uint32: 2 },
    'smollm3.vocab_size': { uint32: config.vocab_size },
    'smollm3.context_length': { uint32: config.max_position_embeddings },
    'smollm3.embedding_length': { uint32: config.hidden_size },
    'smollm3.feed_forward_length': { uint32: config.intermediate_size },
    'smollm3.block_count': { uint32: config.num_hidden_layers },
    'smollm3.attention.head_count': { uint32: config.num_attention_heads },
    'smollm3.attention.head_count_kv': { uint32: config.num_key_value_heads },
    'smollm3.attention.layer_norm_rms_epsilon': { float32: config.rms_norm_eps },
    'smollm3.rope.dimension_count': { uint32: headSize },
    'smollm3.rope.freq_base': { float32: config.rope_theta },
    'tokenizer.ggml.model': 'gpt2',
    'tokenizer.ggml.pre': 'llama-bpe',
    'tokenizer.ggml.tokens': tokens,
    'tokenizer.ggml.token_type': { int32s: kinds },
    'tokenizer.ggml.merges': model.merges.map((pair: string[]) => pair.join(' ')),
    'tokenizer.ggml.bos_token_id': { uint32: config.bos_token_id },
    'tokenizer.ggml.eos_token_id': { uint32: config.eos_token_id },
    'tokenizer.ggml.add_bos_token': false,
    'tokenizer.chat_template': template,
  };
  return { metadata, headSize };
}
