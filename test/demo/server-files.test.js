import { createHash } from 'node:crypto';
import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
// From the build, since the conversion's thread cannot load TypeScript.
import { obtainModelFile } from '../../demo/build/server/embedded/files/model-file.js';
import { convertToGguf } from '../../demo/server/embedded/files/convert.ts';
import { encodeTensor } from '../../demo/server/embedded/files/gguf.ts';
import { createReporter } from '../../demo/server/embedded/files/progress.ts';
import { listen } from '../proxy/harness.js';
import { createModelDownloader } from './stand-in-runtime.js';

const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');
const weights = Buffer.from(`GGUF${'0123456789'.repeat(1000)}`);

/** A shard with one attention head of four rows, in which row r holds only the value r + 1. */
function shard(name) {
  const values = Float32Array.from({ length: 4 * 32 }, (_, index) => Math.floor(index / 32) + 1);
  const data = Buffer.from(Uint16Array.from(new Uint32Array(values.buffer), (bits) => bits >>> 16).buffer);
  const tensor = { dtype: 'BF16', shape: [4, 32], data_offsets: [0, data.length] };
  const index = Buffer.from(JSON.stringify({ [`model.layers.0.self_attn.${name}.weight`]: tensor }));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(index.length)).buffer), index, data]);
}

function tinyCheckpoint() {
  const json = (value) => Buffer.from(JSON.stringify(value));
  return {
    'config.json': json({ hidden_size: 32, num_attention_heads: 8 }),
    'tokenizer.json': json({ model: { vocab: { a: 0, b: 1 }, merges: [['a', 'b']] }, added_tokens: [] }),
    'chat_template.jinja': Buffer.from('{{ messages }}'),
    'model-1.safetensors': shard('q_proj'),
    'model-2.safetensors': shard('v_proj'),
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
  const progress = [];
  const reporter = createReporter(
    (line) => printed.push(line),
    (step) => progress.push(step),
  );
  const runtime = async () => ({ createModelDownloader });
  return {
    requests,
    progress,
    folder: join(cacheFolder, 'models'),
    output: () => printed.join(''),
    obtain: (modelFile) => obtainModelFile({ hub, cacheFolder, modelFile }, { reporter, runtime }, models),
  };
}

describe('getting the model', () => {
  test('it is fetched once, with its size stated and its progress', async () => {
    const { obtain, requests, output } = await setUp();
    const { name, path } = await obtain();
    expect([name, await readFile(path)]).toEqual(['Best', weights]);
    expect(output()).toMatch(/Downloading Best \([\d.]+ MB\).*100%/s);
    requests.length = 0;
    expect(await obtain()).toEqual({ name, path });
    expect(requests).toEqual([]);
  });

  test('a corrupt download is refused and leaves no file', async () => {
    const { obtain, folder } = await setUp({ storage: (_, response) => response.end(weights.toReversed()) });
    await expect(obtain()).rejects.toThrow(/checksum/);
    expect(await readdir(folder)).toEqual([]);
  });

  test('the half file of a killed process is removed', async () => {
    const { obtain, folder } = await setUp({ refuses: /best/ });
    await mkdir(folder);
    await writeFile(join(folder, 'spare.gguf.999999999.partial'), 'half');
    await obtain();
    expect(await readdir(folder)).toEqual(['spare.gguf']);
  });

  test('a refused model is named, and the next is converted in its place', async () => {
    const { obtain, folder, output, progress } = await setUp({ refuses: /best/ });
    expect((await obtain()).name).toBe('Spare');
    expect(output()).toMatch(/maker\/best is not available: .* 403.*Downloading Spare/s);
    expect(progress.at(-1)).toMatchObject({ activity: 'Converting Spare' });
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
  const levelsOf = {
    Q8_0: (block, index) => block.readInt8(2 + index),
    Q4_0: (block, index) => ((block[2 + (index % 16)] >> (index < 16 ? 0 : 4)) & 15) - 8,
  };

  function decodeBlock(block, quantization) {
    const bits = block.readUInt16LE();
    const [sign, exponent, fraction] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, bits & 1023];
    const scale = sign * (exponent ? (1 + fraction / 1024) * 2 ** (exponent - 15) : fraction * 2 ** -24);
    return Array.from({ length: 32 }, (_, index) => levelsOf[quantization](block, index) * scale);
  }

  describe.each([
    ['Q8_0', 127],
    ['Q4_0', 7],
  ])('as %s', (quantization, steps) => {
    test.each([0, 0.004, -0.25, 127, 900])(
      `values out to %f survive within one step of ${steps}`,
      (extreme) => {
        const values = Float32Array.from({ length: 32 }, (_, index) => extreme * Math.cos(index));
        const decoded = decodeBlock(encodeTensor(values, { shape: [1, 32], quantization }), quantization);
        const errors = decoded.map((value, index) => Math.abs(value - values[index]));
        expect(Math.max(...errors)).toBeLessThanOrEqual(Math.abs(extreme) / steps);
      },
    );
  });

  test("every shard is read, and only a query head's two halves are interleaved", async () => {
    const folder = await temporaryFolder();
    for (const [name, bytes] of Object.entries(checkpoint)) await writeFile(join(folder, name), bytes);
    await convertToGguf(folder, join(folder, 'out.gguf'));
    const file = await readFile(join(folder, 'out.gguf'));
    expect(String(file)).toMatch(/smollm3.*blk\.0\.attn_q\.weight.*blk\.0\.attn_v\.weight/s);
    const rows = (data, quantization, blockBytes) =>
      [0, 1, 2, 3].map((row) => Math.round(decodeBlock(data.subarray(row * blockBytes), quantization)[0]));
    // Each tensor is four blocks, padded to a multiple of 32 bytes.
    expect(rows(file.subarray(-160 - 96), 'Q4_0', 18)).toEqual([1, 3, 2, 4]);
    expect(rows(file.subarray(-160), 'Q8_0', 34)).toEqual([1, 2, 3, 4]);
  });
});
