// Named here, and not in a dynamic import of zod itself, so that a bundler can leave the rest of zod out.
export { toJSONSchema } from 'zod/mini';
