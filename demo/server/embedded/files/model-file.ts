import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, open, rm, statfs } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { EmbeddedChoice } from '../../settings.js';
import type { Runtime } from '../runtime-types.js';
import { askHub, describeFile, download, HubRefusal } from './download.js';
import { makeInPlace } from './in-place.js';
import { type HubModel, hubModels } from './models.js';
import { type Reporter, size } from './progress.js';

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
