// Named imports, so that a bundler leaves out the rest of Orama.
export { create, insert, search } from '@orama/orama';
export { tokenizer } from '@orama/orama/components';
