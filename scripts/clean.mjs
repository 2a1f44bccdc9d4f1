import { rmSync } from 'node:fs';

// tsc never removes the output of a source file that is gone.
for (const folder of ['dist', 'demo/build']) rmSync(folder, { recursive: true, force: true });
