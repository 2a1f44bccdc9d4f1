import { resolve } from 'node:path';
import minifyTemplates from '@lit-labs/rollup-plugin-minify-html-literals';
import commonjs from '@rollup/plugin-commonjs';
import { nodeResolve } from '@rollup/plugin-node-resolve';
import terser from '@rollup/plugin-terser';
import { markedLexerOnly } from './scripts/marked-lexer-only.mjs';
import { pdfSupport } from './scripts/pdf-support.mjs';
import { trimAcorn } from './scripts/trim-acorn.mjs';

// Lit's browser build touches these as it loads. Local stand-ins let the file be imported where there is no DOM.
const withoutDom = 'const { HTMLElement = class {}, document = { createTreeWalker() {} } } = globalThis;';
const touchesDom = /[\\/](lit-html|reactive-element)\.js$/;

/** The validator needs `dereference` only if it is given no table of references, and ours always is. */
const withoutDereference = {
  name: 'without-dereference',
  load: (id) =>
    /@cfworker.*[\\/]dereference\.js$/.test(id) ? 'export const dereference = undefined;' : null,
};

/** A browser finds a lazy chunk's imports only once it has the chunk. Asking for them beside it saves a round trip. */
function fetchImportsInParallel(isLoaded) {
  return {
    name: 'fetch-imports-in-parallel',
    renderDynamicImport({ chunk, getTargetChunkImports }) {
      const missing = (getTargetChunkImports() ?? []).filter(
        (other) => other.type === 'internal' && other.fileName !== chunk.fileName && !isLoaded(other.chunk),
      );
      // A failure here also fails the import of the chunk itself, which reports it.
      const early = missing.map(
        ({ resolvedImportPath }) => `import(${resolvedImportPath}).catch(() => {}), `,
      );
      return { left: `(${early.join('')}import(`, right: '))' };
    },
  };
}

/** PDF.js comes minified, and doing that again would be the slowest step of the build. */
function minify() {
  const plugin = terser({ module: true, ecma: 2022, compress: { passes: 2 } });
  return {
    ...plugin,
    renderChunk(code, chunk, options) {
      return chunk.name === 'pdfjs' ? null : plugin.renderChunk.call(this, code, chunk, options);
    },
  };
}

/** Lazy parts of a kilobyte or two each. They share a chunk, since one more request takes longer than they all do. */
const smallFeatures =
  /[\\/]sdk[\\/].*[\\/](task-prompts|sub-agent-prompts|advance-workflow|read-page|transcript-summary|import-records|read-export)\.js$/;

/** Bundles one of tsc's files for a plain script tag, as `<name>.js` and its chunks. */
export function browserBundle(name, input, prefix = '') {
  const isCore = ({ moduleIds }) => moduleIds.includes(resolve(input));
  return {
    input: { [name]: input },
    // tsc's decorator helper looks at a top-level `this`.
    context: 'globalThis',
    // An entry exports its public names alone. What it shares with lazy chunks goes in the chunk `core`.
    preserveEntrySignatures: 'strict',
    output: {
      dir: 'dist/browser',
      format: 'es',
      generatedCode: 'es2015',
      manualChunks: (id) => (smallFeatures.test(id) ? 'features' : null),
      onlyExplicitManualChunks: true,
      chunkFileNames: (chunk) => `${prefix}${isCore(chunk) ? 'core' : '[name]'}-[hash].js`,
      intro: ({ moduleIds }) => (moduleIds.some((id) => touchesDom.test(id)) ? withoutDom : ''),
    },
    plugins: [
      nodeResolve({ browser: true, exportConditions: ['production'] }),
      commonjs(),
      markedLexerOnly(),
      trimAcorn(),
      pdfSupport,
      withoutDereference,
      fetchImportsInParallel(isCore),
      minifyTemplates({
        include: /dist\/(widget|integrations\/inspector)\//,
        failOnError: true,
        // A run of spaces becomes one and never none, so a page reads the same with a bundler and without.
        options: {
          minifyOptions: { conservativeCollapse: true, decodeEntities: false, removeEmptyAttributes: false },
        },
      }),
      minify(),
    ],
  };
}

/** The inspector folds sessions and runs nothing, so the lazy code of each kind of call is left out of its bundle. */
const withoutCallHandlers = {
  name: 'without-call-handlers',
  resolveDynamicImport: (_, importer) =>
    /[\\/]sdk[\\/]features[\\/].*-kind\.js$/.test(importer) ? false : null,
};

/** The optional parts are built apart and import the SDK from the main file, so that it is the same without them. */
const integrations = ['page', 'openapi', 'mcp', 'webmcp', 'a2a', 'knowledge', 'inspector'].map((name) => {
  const bundle = browserBundle(name, `dist/integrations/${name}/index.js`, `${name}-`);
  return {
    ...bundle,
    plugins: [...bundle.plugins, withoutCallHandlers],
    external: (id) => id.endsWith('/sdk/index.js'),
    output: { ...bundle.output, manualChunks: undefined, paths: () => './agent-chat.js' },
  };
});

export default [browserBundle('agent-chat', 'dist/widget/browser.js'), ...integrations];
