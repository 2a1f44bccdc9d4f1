import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, open, rm, statfs } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { EmbeddedChoice } from '../../settings.js';
import type { Runtime } from '../runtime-types.js';
import { askHub, describeFile, download, HubRefusal } from './download.js';
import { makeInPlace } from './in-place.js';
import { type Reporter, size } from './progress.js';

/** A model on Hugging Face. */
interface HubModel {
  name: string;
  repository: string;
  /** The GGUF file's name in the cache, and in the repository too unless there is a `checkpoint`. */
  file: string;
  /** The files to convert, for a model that is not fetched as GGUF. */
  checkpoint?: Record<string, { bytes: number; sha256: string }>;
}

/** In order of preference. The next one is tried when the hub refuses the one before. All are Apache-2.0. */
const hubModels: HubModel[] = [
  { name: 'Qwen3-4B', repository: 'Qwen/Qwen3-4B-GGUF', file: 'Qwen3-4B-Q4_K_M.gguf' },
  { name: 'SmolLM3-3B', repository: 'ggml-org/SmolLM3-3B-GGUF', file: 'SmolLM3-Q4_K_M.gguf' },
  {
    name: 'SmolLM3-3B',
    repository: 'HuggingFaceTB/SmolLM3-3B',
    file: 'SmolLM3-3B-Q4_0.gguf',
    checkpoint: {
      'config.json': {
        bytes: 1915,
        sha256: 'c72b1031274ff4626e434d0019e88e95a767460135db9ee492eb80652b786af1',
      },
      'chat_template.jinja': {
        bytes: 5572,
        sha256: 'a67c8ce5792ac7cabbdd2c00d55bcea8e5f634408502ac27473e5a02366cab39',
      },
      'tokenizer.json': {
        bytes: 17_208_819,
        sha256: '7b6a500b662a34eb3f0374db856ba4ad7de4c81040571d78dc0d357238930005',
      },
      'model-00001-of-00002.safetensors': {
        bytes: 4_966_315_264,
        sha256: 'e5eed4113a925264c33e3cdf76cd9f547c06a207ef2270914a7274a2bf685ffd',
      },
      'model-00002-of-00002.safetensors': {
        bytes: 1_183_919_744,
        sha256: '6c3ad90646457295723e4da5ee8afac47006e20407b122df5174693dd8d68a43',
      },
    },
  },
];

interface Means {
  reporter: Reporter;
  /** Called only once the hub has offered a model, as the first call installs node-llama-cpp. */
  runtime(): Promise<Runtime>;
}

/** The size of a converted file, as a share of its checkpoint's. */
const convertedShare = 0.32;

/** A GGUF file that is ready to load: the user's own, a cached one, or the first that the hub will serve. */
export async function obtainModelFile(
  { modelFile, cacheFolder, hub }: EmbeddedChoice,
  means: Means,
  models = hubModels,
): Promise<{ name: string; path: string }> {
  if (modelFile) {
    await checkIsGguf(modelFile);
    return { name: basename(modelFile, '.gguf'), path: modelFile };
  }
  const { say } = means.reporter;
  const folder = join(cacheFolder, 'models');
  const located = ({ name, file }: HubModel) => ({ name, path: join(folder, file) });

  const cached = models.find((model) => existsSync(located(model).path));
  if (cached && cached !== models[0]) {
    say(`Using the fallback model. To try ${models[0]?.name} again, delete ${located(cached).path}`);
  }
  if (cached) return located(cached);

  say(`The model is downloaded once, into ${folder}`);
  await mkdir(folder, { recursive: true });
  const refusals: string[] = [];
  for (const model of models) {
    try {
      const fetchModel = model.checkpoint ? fetchCheckpoint : fetchGguf;
      await fetchModel(model, `${hub}/${model.repository}/resolve/main`, folder, means);
      return located(model);
    } catch (error) {
      if (!(error instanceof HubRefusal)) throw error;
      say(`${model.repository} is not available: ${error.message}`);
      refusals.push(error.message);
    }
  }
  throw new Error(`Every model was refused: ${[...new Set(refusals)].join(' ')}`);
}

async function fetchGguf(model: HubModel, base: string, folder: string, means: Means) {
  const file = await describeFile(`${base}/${model.file}`);
  const runtime = await means.runtime();
  await checkRoom(folder, file.bytes);
  const progress = means.reporter.begin(`Downloading ${model.name} (${size(file.bytes)})`, file.bytes);
  await download(runtime, file, join(folder, model.file), progress);
}

async function fetchCheckpoint(model: HubModel, base: string, folder: string, means: Means) {
  const sources = join(folder, model.name);
  const files = Object.entries(model.checkpoint ?? {});
  const missing = files.filter(([name]) => !existsSync(join(sources, name)));
  const total = (some: typeof files) => some.reduce((sum, [, { bytes }]) => sum + bytes, 0);
  await Promise.all(missing.map(([name]) => askHub(`${base}/${name}`)));
  const runtime = await means.runtime();
  await checkRoom(folder, total(missing) + total(files) * convertedShare);

  const progress = means.reporter.begin(`Downloading ${model.name} (${size(total(files))})`, total(files));
  let before = total(files) - total(missing);
  for (const [name, file] of missing) {
    const url = `${base}/${name}`;
    await download(runtime, { url, ...file }, join(sources, name), (done) => progress(before + done));
    before += file.bytes;
  }

  await makeInPlace(join(folder, model.file), async (path) => {
    const worker = new Worker(new URL('convert-worker.js', import.meta.url), {
      workerData: { folder: sources, path },
    });
    worker.on('message', means.reporter.begin(`Converting ${model.name}`, total(files)));
    await once(worker, 'exit');
  });
  await rm(sources, { recursive: true, force: true });
}

async function checkRoom(folder: string, bytes: number): Promise<void> {
  const { bavail, bsize } = await statfs(folder);
  if (bavail * bsize >= bytes) return;
  throw new Error(
    `The model needs ${size(bytes)} in ${folder}, which has ${size(bavail * bsize)} free. AGENT_CHAT_CACHE sets another folder.`,
  );
}

async function checkIsGguf(path: string): Promise<void> {
  if (!existsSync(path)) throw new Error(`There is no file at ${path}.`);
  const file = await open(path);
  const start = Buffer.alloc(4);
  await file.read(start, 0, 4, 0).catch(() => {});
  await file.close();
  if (String(start) !== 'GGUF') throw new Error(`${path} is not a GGUF file.`);
}
