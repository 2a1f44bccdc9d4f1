import { existsSync } from 'node:fs';
import { mkdir, open, rm, statfs } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { EmbeddedChoice } from '../../settings.js';
import { convertToGguf } from './convert.js';
import { describeFile, download, HubRefusal } from './download.js';
import { type HubModel, hubModels } from './models.js';
import { type Reporter, size } from './progress.js';

/** A GGUF file that is ready to load: the user's own, a cached one, or the first that the hub will serve. */
export async function obtainModelFile(
  { modelFile, cacheFolder, hub }: EmbeddedChoice,
  reporter: Reporter,
  models = hubModels,
): Promise<{ name: string; path: string }> {
  if (modelFile) {
    await checkIsGguf(modelFile);
    return { name: basename(modelFile, '.gguf'), path: modelFile };
  }
  const folder = join(cacheFolder, 'models');
  const located = ({ name, file }: HubModel) => ({ name, path: join(folder, file) });

  const cached = models.find((model) => existsSync(located(model).path));
  if (cached && cached !== models[0]) {
    reporter.say(`Using the fallback model. To try ${models[0]?.name} again, delete ${located(cached).path}`);
  }
  if (cached) return located(cached);

  await mkdir(folder, { recursive: true });
  for (const model of models) {
    try {
      const fetchModel = model.checkpoint ? fetchCheckpoint : fetchGguf;
      await fetchModel(model, `${hub}/${model.repository}/resolve/main`, folder, reporter);
      return located(model);
    } catch (error) {
      if (!(error instanceof HubRefusal)) throw error;
      reporter.say(`${model.repository} is not available: ${error.message}`);
    }
  }
  throw new Error(`${new URL(hub).host} refused every model.`);
}

async function fetchGguf(model: HubModel, base: string, folder: string, reporter: Reporter) {
  const file = await describeFile(`${base}/${model.file}`);
  await checkRoom(folder, file.bytes);
  reporter.say(`Downloading ${model.repository} (${size(file.bytes)}, once) into ${folder}`);
  await download(file, join(folder, model.file), reporter.progress('Downloading', file.bytes));
}

async function fetchCheckpoint(model: HubModel, base: string, folder: string, reporter: Reporter) {
  const sources = join(folder, model.name);
  const files = Object.entries(model.checkpoint ?? {});
  const missing = files.filter(([name]) => !existsSync(join(sources, name)));
  const total = (some: typeof files) => some.reduce((sum, [, { bytes }]) => sum + bytes, 0);
  // Q8_0 stores 32 values in 34 bytes, where bfloat16 takes 64.
  const converted = (total(files) * 34) / 64;
  await checkRoom(folder, total(missing) + converted);

  reporter.say(
    `Falling back to ${model.repository}, a much weaker model (${size(total(files))} to download once, ${size(converted)} kept) in ${folder}`,
  );
  const progress = reporter.progress('Downloading', total(missing));
  let before = 0;
  for (const [name, file] of missing) {
    await download({ url: `${base}/${name}`, ...file }, join(sources, name), (done) =>
      progress(before + done),
    );
    before += file.bytes;
  }
  const weights = model.checkpoint?.['model.safetensors']?.bytes ?? total(files);
  await convertToGguf(sources, join(folder, model.file), reporter.progress('Converting ', weights));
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
