import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { rolldown } from 'rolldown';

const here = (path) => fileURLToPath(new URL(path, import.meta.url));

/** Bundles a file of this folder as an app would, with the development build of the React that `from` has installed. */
export async function bundle(input, from, platform) {
  const { resolve } = createRequire(from);
  const packages = ['react-dom', 'react'].map((name) => [
    name,
    resolve(`${name}/package.json`).slice(0, -13),
  ]);
  const build = await rolldown({
    input: here(input),
    platform,
    tsconfig: false,
    logLevel: 'silent',
    resolve: { alias: Object.fromEntries(packages) },
    // No case reads a document or draws a chart, and these are most of the work.
    external: [/^(unpdf|chart\.js|@zip\.js|iconv-lite|jschardet)/],
    transform: { define: { 'process.env.NODE_ENV': '"development"' } },
  });
  const { output } = await build.generate({ format: 'es', codeSplitting: platform === 'browser' });
  await build.close();
  return output;
}
