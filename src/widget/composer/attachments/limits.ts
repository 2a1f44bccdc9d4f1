import { attachmentLimits } from '../../../sdk/index.js';

/** What the visitor is told. `imageMegabytes` is for a file as chosen, before it is scaled down. */
export const fileLimits = {
  files: attachmentLimits.files,
  textCharacters: attachmentLimits.textCharacters,
  imageMegabytes: 25,
};

export type FileLimits = typeof fileLimits;
