import commonjs from '@rollup/plugin-commonjs';
import { nodeResolve } from '@rollup/plugin-node-resolve';
import terser from '@rollup/plugin-terser';

// Lit's browser build touches these as it loads. Local stand-ins let the file be imported where there is no DOM.
const withoutDom = 'const { HTMLElement = class {}, document = { createTreeWalker() {} } } = globalThis;';

/** Bundles tsc's output into the file that a plain script tag loads. */
const main = {
  input: { 'agent-chat': 'dist/widget/browser.js' },
  // tsc's decorator helper looks at a top-level `this`.
  context: 'globalThis',
  preserveEntrySignatures: 'allow-extension',
  output: {
    dir: 'dist/browser',
    format: 'es',
    chunkFileNames: '[name]-[hash].js',
    intro: ({ isEntry }) => (isEntry ? withoutDom : ''),
  },
  plugins: [nodeResolve({ browser: true }), commonjs(), terser({ module: true, compress: { passes: 2 } })],
};

/** The optional parts are built apart and import the SDK from the main file, so that it is the same without them. */
const integrations = ['mcp', 'webmcp', 'a2a', 'knowledge', 'inspector'].map((name) => ({
  ...main,
  input: { [name]: `dist/integrations/${name}/index.js` },
  external: (id) => id.endsWith('/sdk/index.js'),
  output: {
    ...main.output,
    chunkFileNames: `${name}-[name]-[hash].js`,
    intro: name === 'inspector' ? main.output.intro : '',
    paths: () => './agent-chat.js',
  },
}));

export default [main, ...integrations];
