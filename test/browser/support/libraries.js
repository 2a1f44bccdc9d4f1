import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';

const files = {
  'bootstrap.js': 'bootstrap/dist/js/bootstrap.bundle.min.js',
  'bootstrap.css': 'bootstrap/dist/css/bootstrap.min.css',
  'tabbable.js': 'tabbable/dist/index.umd.min.js',
  'focus-trap.js': 'focus-trap/dist/focus-trap.umd.min.js',
  'hotkeys.js': 'hotkeys-js/dist/hotkeys-js.min.js',
  'lenis.js': 'lenis/dist/lenis.min.js',
  'turbo.js': '@hotwired/turbo/dist/turbo.es2017-umd.js',
  'htmx.js': 'htmx.org/dist/htmx.min.js',
};

/** Other people's pages have inline scripts and styles. */
export const loosePolicy = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data:";

export const libraryScripts = (...names) =>
  names.map((name) => `<script src="/library/${name}.js"></script>`).join('');

let radix;

/** React and Radix are published for bundlers only. */
async function bundleRadix() {
  const [{ rollup }, { nodeResolve }, commonjs] = await Promise.all(
    ['rollup', '@rollup/plugin-node-resolve', '@rollup/plugin-commonjs'].map((name) => import(name)),
  );
  const production = {
    name: 'production',
    transform: (code) => code.replaceAll('process.env.NODE_ENV', '"production"'),
  };
  const bundle = await rollup({
    input: fileURLToPath(new URL('pages/radix.js', import.meta.url)),
    plugins: [
      production,
      nodeResolve({ browser: true, exportConditions: ['production'] }),
      commonjs.default(),
    ],
    treeshake: false,
    logLevel: 'silent',
  });
  return (await bundle.generate({ format: 'iife' })).output[0].code;
}

/** Serves a library that the panel has to live beside, from its real package. */
export async function library(name) {
  if (name === 'radix.js') radix ??= bundleRadix();
  const body = files[name]
    ? readFile(new URL(`../../../node_modules/${files[name]}`, import.meta.url))
    : radix;
  return new Response(await body, {
    headers: { 'content-type': name.endsWith('.css') ? 'text/css' : 'text/javascript' },
  });
}
