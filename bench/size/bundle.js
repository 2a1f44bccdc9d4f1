import { fileURLToPath } from 'node:url';
import { rollup } from 'rollup';
import { browserBundle } from '../../rollup.config.mjs';

const entries = { widget: '../../dist/widget/browser.js', headless: '../../dist/sdk/index.js' };
const made = {};

/** A side's chunks with their source maps, made in memory with the settings of the real build. */
export function bundle(side) {
  made[side] ??= make(side);
  return made[side];
}

async function make(side) {
  const options = browserBundle('agent-chat', fileURLToPath(new URL(entries[side], import.meta.url)));
  const build = await rollup({ ...options, logLevel: 'silent' });
  const { output } = await build.generate({ ...options.output, sourcemap: 'hidden' });
  return output.filter(({ type }) => type === 'chunk');
}
