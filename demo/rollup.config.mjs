import { nodeResolve } from '@rollup/plugin-node-resolve';
import terser from '@rollup/plugin-terser';

/** Bundles the site from tsc's output. The SDK stays outside, loaded as any site owner would load it. */
export default {
  input: {
    'follow-account': 'demo/build/site/follow-account.js',
    main: 'demo/build/site/main.js',
    products: 'demo/build/site/prices/products-main.js',
    refunds: 'demo/build/site/desk/refunds-main.js',
    report: 'demo/build/site/report/report-main.js',
    supervisor: 'demo/build/site/desk/supervisor-main.js',
    support: 'demo/build/site/support-main.js',
  },
  external: /^agent-chat($|\/)/,
  output: {
    dir: 'demo/build/assets',
    format: 'es',
    chunkFileNames: '[name].js',
    paths: (id) => `/agent-chat/${id.split('/').at(-1)}.js`,
  },
  plugins: [nodeResolve({ browser: true }), terser({ module: true })],
};
