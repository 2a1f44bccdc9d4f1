import { nodeResolve } from '@rollup/plugin-node-resolve';
import terser from '@rollup/plugin-terser';

/** Bundles tsc's output into the file that a plain script tag loads. */
export default {
  input: { 'agent-chat': 'dist/widget/browser.js' },
  // tsc's decorator helper looks at a top-level `this`.
  context: 'globalThis',
  preserveEntrySignatures: 'allow-extension',
  output: { dir: 'dist/browser', format: 'es', chunkFileNames: '[name]-[hash].js' },
  plugins: [nodeResolve({ browser: true }), terser({ module: true, compress: { passes: 2 } })],
};
