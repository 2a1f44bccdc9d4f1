import { type FileHandle, open, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { encodeHeader, encodeTensor, type Value } from './gguf.js';
import { makeInPlace } from './in-place.js';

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

/** Converts a SmolLM2 checkpoint in `folder` (bfloat16 safetensors) to a Q8_0 GGUF file, one tensor at a time. */
export async function convertToGguf(folder: string, path: string, onProgress?: (bytesRead: number) => void) {
  const { metadata, headSize } = await readMetadata(folder);
  const input = await open(join(folder, 'model.safetensors'));
  try {
    const indexLength = Number((await read(input, 0, 8)).readBigUInt64LE());
    const { __metadata__: _, ...index } = JSON.parse(String(await read(input, 8, indexLength)));
    const tensors = Object.entries<StoredTensor>(index).map(([name, stored]) => {
      if (stored.dtype !== 'BF16') throw new Error(`${name} is ${stored.dtype}; only BF16 can be converted.`);
      return { ...stored, name: ggufName(name) };
    });

    await makeInPlace(path, async (temporary) => {
      const output = await open(temporary, 'w');
      try {
        await output.writeFile(encodeHeader(metadata, tensors));
        let done = 8 + indexLength;
        for (const { name, shape, data_offsets: offsets } of tensors) {
          const bytes = await read(input, 8 + indexLength + offsets[0], offsets[1] - offsets[0]);
          const values = widen(bytes, shape, /attn_[qk]\./.test(name) ? headSize : undefined);
          await output.writeFile(encodeTensor(values, shape));
          done += bytes.length;
          onProgress?.(done);
        }
        await output.sync();
      } finally {
        await output.close();
      }
    });
  } finally {
    await input.close();
  }
}

async function read(file: FileHandle, position: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafeSlow(length), 0, length, position);
  if (bytesRead < length) throw new Error('model.safetensors is shorter than its index says.');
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
  const { chat_template: template } = await json('tokenizer_config.json');

  const tokens: string[] = [];
  for (const [token, id] of Object.entries<number>(model.vocab)) tokens[id] = token;
  const [normal, control] = [1, 3];
  const kinds = tokens.map(() => normal);
  for (const { id } of added) kinds[id] = control;

  const headSize = config.hidden_size / config.num_attention_heads;
  const metadata: Record<string, Value> = {
    'general.architecture': 'llama',
    'general.file_type': { uint32: 7 },
    'general.quantization_version': { uint32: 2 },
    'llama.vocab_size': { uint32: config.vocab_size },
    'llama.context_length': { uint32: config.max_position_embeddings },
    'llama.embedding_length': { uint32: config.hidden_size },
    'llama.feed_forward_length': { uint32: config.intermediate_size },
    'llama.block_count': { uint32: config.num_hidden_layers },
    'llama.attention.head_count': { uint32: config.num_attention_heads },
    'llama.attention.head_count_kv': { uint32: config.num_key_value_heads },
    'llama.attention.layer_norm_rms_epsilon': { float32: config.rms_norm_eps },
    'llama.rope.dimension_count': { uint32: headSize },
    'llama.rope.freq_base': { float32: config.rope_theta },
    'tokenizer.ggml.model': 'gpt2',
    'tokenizer.ggml.pre': 'smollm',
    'tokenizer.ggml.tokens': tokens,
    'tokenizer.ggml.token_type': { int32s: kinds },
    'tokenizer.ggml.merges': model.merges,
    'tokenizer.ggml.bos_token_id': { uint32: config.bos_token_id },
    'tokenizer.ggml.eos_token_id': { uint32: config.eos_token_id },
    'tokenizer.ggml.add_bos_token': false,
    'tokenizer.chat_template': template,
  };
  return { metadata, headSize };
}
