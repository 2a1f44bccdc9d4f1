import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { runtimeFolder } from '../../demo/build/server/embedded/files/runtime.js';

export { signIn } from './sign-in.js';

const main = fileURLToPath(new URL('../../demo/build/server/main.js', import.meta.url));

/** Empty values hide whatever the developer's own .env sets. */
const unset = {
  OPENAI_API_KEY: '',
  OPENAI_BASE_URL: '',
  OPENAI_MODEL: '',
  AGENT_CHAT_MODEL_FILE: '',
  PORT: '0',
  AGENT_CHAT_DEMO_DATABASE: ':memory:',
};

/** Runs what `npm start` runs. The caller ends `child`. */
export function startDemo(args, env) {
  const child = spawn(process.execPath, [main, ...args], { env: { ...unset, ...env } });
  let output = '';
  const record = (text) => {
    output += text;
  };
  child.stdout.on('data', record);
  child.stderr.on('data', record);
  const ended = once(child, 'close').then(([code]) => ({ code, output }));
  async function printed(pattern) {
    while (!pattern.test(output)) {
      const failed = ended.then(() => Promise.reject(new Error(output)));
      await Promise.race([once(child.stdout, 'data'), once(child.stderr, 'data'), failed]);
    }
    return output.match(pattern)[0];
  }
  return { child, ended, printed, address: () => printed(/http:\/\/127\.0\.0\.1:\d+(?=\/\n)/) };
}

/** Puts the stand-in where the demo installs node-llama-cpp. Its every reply is `text`. */
export async function installStandIn(cacheFolder, text = '', options = {}) {
  const folder = await runtimeFolder(cacheFolder);
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, 'package.json'), '{ "type": "module" }');
  await writeFile(
    join(folder, 'index.js'),
    `import { standInRuntime } from '${new URL('stand-in-runtime.js', import.meta.url)}';
    export const { createModelDownloader, getLlama, resolveChatWrapper, LlamaChat } =
      standInRuntime(() => (${JSON.stringify({ text })}), ${JSON.stringify(options)});`,
  );
}
