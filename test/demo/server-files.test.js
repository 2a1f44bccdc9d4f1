import { createHash } from 'node:crypto';
import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { convertToGguf } from '../../demo/server/embedded/files/convert.ts';
import { encodeTensor } from '../../demo/server/embedded/files/gguf.ts';
import { obtainModelFile } from '../../demo/server/embedded/files/model-file.ts';
import { terminalReporter } from '../../demo/server/embedded/files/progress.ts';
import { listen } from '../proxy/harness.js';

const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');
const weights = Buffer.from(`GGUF${'0123456789'.repeat(1000)}`);

/** A checkpoint of one attention head of four rows, in which row r holds only the value r + 1. */
function tinyCheckpoint() {
  const values = Float32Array.from({ length: 4 * 32 }, (_, index) => Math.floor(index / 32) + 1);
  const data = Buffer.from(Uint16Array.from(new Uint32Array(values.buffer), (bits) => bits >>> 16).buffer);
  const tensor = { dtype: 'BF16', shape: [4, 32], data_offsets: [0, data.length] };
  const index = Buffer.from(JSON.stringify({ 'model.layers.0.self_attn.q_proj.weight': tensor }));
  const length = Buffer.from(BigUint64Array.of(BigInt(index.length)).buffer);
  const json = (value) => Buffer.from(JSON.stringify(value));
  return {
    'config.json': json({ hidden_size: 32, num_attention_heads: 8 }),
    'tokenizer.json': json({ model: { vocab: { a: 0, b: 1 }, merges: ['a b'] }, added_tokens: [] }),
    'tokenizer_config.json': json({ chat_template: '' }),
    'model.safetensors': Buffer.concat([length, index, data]),
  };
}

const checkpoint = tinyCheckpoint();
const described = ([name, bytes]) => [name, { bytes: bytes.length, sha256: sha256(bytes) }];
const models = [
  { name: 'Best', repository: 'maker/best', file: 'best.gguf' },
  {
    name: 'Spare',
    repository: 'maker/spare',
    file: 'spare.gguf',
    checkpoint: Object.fromEntries(Object.entries(checkpoint).map(described)),
  },
];

async function temporaryFolder() {
  const folder = await mkdtemp(join(tmpdir(), 'agent-chat-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  return folder;
}

/** A hub that redirects the best model to its storage, as Hugging Face does. */
async function setUp({ storage = (_, response) => response.end(weights), refuses = /^$/ } = {}) {
  const requests = [];
  const hub = await listen((request, response) => {
    requests.push(request.url);
    if (refuses.test(request.url)) return response.writeHead(403).end();
    if (request.url === '/storage') return storage(request, response);
    if (request.url.startsWith('/maker/spare/'))
      return response.end(checkpoint[request.url.split('/').at(-1)]);
    const stated = { 'x-linked-etag': `"${sha256(weights)}"`, 'x-linked-size': weights.length };
    response.writeHead(302, { location: '/storage', ...stated }).end();
  });
  const cacheFolder = await temporaryFolder();
  const printed = [];
  const reporter = terminalReporter({ write: (text) => printed.push(text) });
  return {
    requests,
    folder: join(cacheFolder, 'models'),
    output: () => printed.join(''),
    obtain: (modelFile) => obtainModelFile({ hub, cacheFolder, modelFile }, reporter, models),
  };
}

describe('getting the model', () => {
  test('it is fetched once, with its size stated and a progress bar', async () => {
    const { obtain, requests, output } = await setUp();
    const { name, path } = await obtain();
    expect([name, await readFile(path)]).toEqual(['Best', weights]);
    expect(output()).toMatch(/maker\/best \([\d.]+ MB, once\).*\[#+\] 100%/s);
    requests.length = 0;
    expect(await obtain()).toEqual({ name, path });
    expect(requests).toEqual([]);
  });

  test.each([true, false])('a dropped download carries on (ranges honoured: %s)', async (honoursRanges) => {
    let dropped = false;
    const storage = (request, response) => {
      const start = Number(request.headers.range?.match(/\d+/));
      if (honoursRanges && start) return response.writeHead(206).end(weights.subarray(start));
      if (dropped) return response.end(weights);
      dropped = true;
      response.end(weights.subarray(0, 4000));
    };
    const { obtain } = await setUp({ storage });
    expect(await readFile((await obtain()).path)).toEqual(weights);
  });

  test('a corrupt download is refused and leaves no file', async () => {
    const { obtain, folder } = await setUp({ storage: (_, response) => response.end(weights.toReversed()) });
    await expect(obtain()).rejects.toThrow(/checksum/);
    expect(await readdir(folder)).toEqual([]);
  });

  test('the half file of a killed process is removed', async () => {
    const { obtain, folder } = await setUp();
    await mkdir(folder);
    await writeFile(join(folder, 'best.gguf.999999999.partial'), 'half');
    await obtain();
    expect(await readdir(folder)).toEqual(['best.gguf']);
  });

  test('a refused model is named, and the next is converted in its place', async () => {
    const { obtain, folder, output } = await setUp({ refuses: /best/ });
    expect((await obtain()).name).toBe('Spare');
    expect(output()).toMatch(/maker\/best is not available: .* 403.*Falling back to maker\/spare/s);
    expect(await readdir(folder)).toEqual(['spare.gguf']);
  });

  test('a local file replaces the download, if it is GGUF', async () => {
    const { obtain, requests } = await setUp();
    const path = join(await temporaryFolder(), 'mine.gguf');
    await expect(obtain(path)).rejects.toThrow(/no file at/);
    await writeFile(path, '<html>');
    await expect(obtain(path)).rejects.toThrow(/not a GGUF file/);
    await writeFile(path, weights);
    expect(await obtain(path)).toEqual({ name: 'mine', path });
    expect(requests).toEqual([]);
  });
});

describe('converting a checkpoint', () => {
  function decodeBlock(block) {
    const bits = block.readUInt16LE();
    const exponent = bits >> 10;
    const scale = exponent ? (1 + (bits & 1023) / 1024) * 2 ** (exponent - 15) : bits * 2 ** -24;
    return Array.from({ length: 32 }, (_, index) => block.readInt8(2 + index) * scale);
  }

  test.each([0, 0.004, 0.25, 127, 900])('values up to %f survive within one step of 127', (largest) => {
    const values = Float32Array.from({ length: 32 }, (_, index) => largest * Math.cos(index));
    const decoded = decodeBlock(encodeTensor(values, [1, 32]));
    const errors = decoded.map((value, index) => Math.abs(value - values[index]));
    expect(Math.max(...errors)).toBeLessThanOrEqual(largest / 127);
  });

  test("an attention head's two halves are interleaved", async () => {
    const folder = await temporaryFolder();
    for (const [name, bytes] of Object.entries(checkpoint)) await writeFile(join(folder, name), bytes);
    await convertToGguf(folder, join(folder, 'out.gguf'));
    const file = await readFile(join(folder, 'out.gguf'));
    expect(file.includes('blk.0.attn_q.weight')).toBe(true);
    // Four blocks of 34 bytes, padded to a multiple of 32.
    const data = file.subarray(-160);
    expect([0, 1, 2, 3].map((row) => Math.round(decodeBlock(data.subarray(row * 34))[0]))).toEqual([
      1, 3, 2, 4,
    ]);
  });
});
