import { spawnSync } from 'node:child_process';
import { pack } from './pack.mjs';
import { inScratch } from './scratch.mjs';

const passes = (command) => spawnSync(command, { shell: true, stdio: 'inherit' }).status === 0;

const results = inScratch({}, (folder) => {
  const { tarball } = pack(folder);
  return [
    passes(`npx --no -- publint run "${tarball}" --strict --level suggestion`),
    passes(
      `npx --no -- attw "${tarball}" --profile esm-only --no-definitely-typed --format ascii --no-summary`,
    ),
  ];
});
process.exitCode = results.every(Boolean) ? 0 : 1;
