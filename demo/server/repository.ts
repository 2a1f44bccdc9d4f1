import { fileURLToPath } from 'node:url';

/** Found through the package's own name, so it holds for both the source and the compiled server. */
const root = import.meta.resolve('agent-chat/package.json');

/** The absolute path of a file in this repository. */
export const inRepository = (path: string) => fileURLToPath(new URL(path, root));
