// Named here, and not in a dynamic import of the package itself, so that a bundler can leave its other exports out.
export { RE2JS } from 're2js';
